"""The learner's update as a CUDA graph: one launch, in place of some eight hundred."""

import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..network.torch_inference import LAUNCHING
from ..replay.samples import Batch

Update = Callable[[Batch[Tensor]], dict[str, Tensor]]
"""Changes the weights by a batch, and returns the losses."""

_PLAIN_UPDATES = 3  # The first ones pick cuDNN's kernels and make the optimizer's state.
_kept: list[torch.cuda.CUDAGraph] = []
"""Destroying one would free the cuBLAS workspace that the others use (pytorch#193402)."""


@cache
def _workplace(device: torch.device) -> tuple[torch.cuda.Stream, Any]:
    """A stream and a memory pool for all graphs: they run in turn, and leave nothing there."""
    return torch.cuda.Stream(device), torch.cuda.graph_pool_handle()


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    batch: Batch[Tensor]
    losses: dict[str, Tensor]


class UpdateGraphs:
    """One graph for each shape of batch.

    The optimizer must keep the tensors that it has, and take a tensor as its one rate.
    """

    def __init__(self, optimizer: torch.optim.Optimizer, device: torch.device) -> None:
        self._groups, self._device = optimizer.param_groups, device
        self._rate = torch.zeros((), device=device)
        self._recordings: dict[torch.Size, _Recording | None] = {}
        self._seen: Counter[torch.Size] = Counter()

    def run(self, update: Update, batch: Batch[Tensor]) -> dict[str, Tensor]:
        shape = batch.planes.shape
        with torch.cuda.device(self._device):
            if self._seen[shape] == _PLAIN_UPDATES:
                self._recordings[shape] = self._record(update, batch)
            self._seen[shape] += 1
            if not (recording := self._recordings.get(shape)):
                return self._plainly(update, batch)
            for fixed, tensor in zip(recording.batch, batch, strict=True):
                fixed.copy_(tensor)
            self._rate.fill_(self._groups[0]["lr"])
            recording.graph.replay()
            return {name: loss.clone() for name, loss in recording.losses.items()}

    def _plainly(self, update: Update, batch: Batch[Tensor]) -> dict[str, Tensor]:
        """On the stream that will record it."""
        stream, caller = _workplace(self._device)[0], torch.cuda.current_stream()
        stream.wait_stream(caller)
        with torch.cuda.stream(stream):
            losses = update(batch)
        caller.wait_stream(stream)
        return losses

    def _record(self, update: Update, batch: Batch[Tensor]) -> _Recording | None:
        graph, fixed = torch.cuda.CUDAGraph(), Batch(*(tensor.clone() for tensor in batch))
        (stream, pool), rate = _workplace(self._device), self._groups[0]["lr"]
        _kept.append(graph)
        self._set_rate(self._rate)  # A number would be recorded for good.
        try:
            with (
                LAUNCHING,
                torch.cuda.graph(graph, pool, stream, capture_error_mode="thread_local"),
            ):
                return _Recording(graph, fixed, update(fixed))
        except RuntimeError as error:
            warnings.warn(f"Learning without CUDA graphs, which is slower: {error}", stacklevel=1)
            return None
        finally:
            self._set_rate(rate)

    def _set_rate(self, rate: float | Tensor) -> None:
        for group in self._groups:
            group["lr"] = rate
