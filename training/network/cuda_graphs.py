"""Recording work as a CUDA graph, which a thread then launches in microseconds."""

import threading
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

import torch

T = TypeVar("T")

LAUNCHING = threading.Lock()
"""Held to record any graph, and for every use of the stream that all inference shares."""

_kept: list[torch.cuda.CUDAGraph] = []
"""Destroying one would free the cuBLAS workspace that the others use (pytorch#193402)."""


class Workplace(NamedTuple):
    """Its graphs run in turn, and share memory: read one's outputs before the next is launched."""

    stream: torch.cuda.Stream
    pool: Any


@cache
def workplace(device: torch.device, job: Literal["inference", "learning"]) -> Workplace:
    """torch has 32 streams, and hands them out again, so a job keeps to one."""
    return Workplace(torch.cuda.Stream(device), torch.cuda.graph_pool_handle())


def record(work: Callable[[], T], place: Workplace) -> tuple[torch.cuda.CUDAGraph, T] | None:
    """The graph and its outputs, or None if `work` cannot be recorded. Hold `LAUNCHING`."""
    _kept.append(graph := torch.cuda.CUDAGraph())
    try:
        with (
            torch.cuda.stream(place.stream),  # A capture that fails does not restore the caller's.
            torch.cuda.graph(graph, place.pool, place.stream, capture_error_mode="thread_local"),
        ):
            return graph, work()
    except RuntimeError as error:
        warnings.warn(f"Running without a CUDA graph, which is slower: {error}", stacklevel=1)
        return None
