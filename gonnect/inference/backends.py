"""The ways to run a network, and the one choice among them. Training adds its torch ones."""

import time
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np
import onnx

from gonnect.inference.calibration import Calibration
from gonnect.inference.quantize import quantize
from gonnect.inference.runtime import OnnxEvaluator, Session
from gonnect.search import Evaluator

Weights = TypeVar("Weights", contravariant=True)
"""A network in the form that its owner has: a bot file, or a torch module."""


class Backend(Protocol[Weights]):
    name: str

    def load(self, weights: Weights, calibration: Calibration) -> bool:
        """Take new weights, in existing evaluators too. Returns whether it is accurate enough.

        If not, a round in progress ends on the last weights that were, unless it is the only one.
        """

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator: ...


class OnnxBackend(Generic[Weights]):
    """`int8` or `f32`, on ONNX Runtime."""

    def __init__(
        self, name: str, graph: Callable[[Weights], onnx.ModelProto], *, is_only: bool = False
    ) -> None:
        self.name, self._graph, self._is_only = name, graph, is_only

    def load(self, weights: Weights, calibration: Calibration) -> bool:
        model = self._graph(weights)
        if self.name == "f32":
            self._session = Session(model)
            return True
        session, error = quantize(model, *calibration)
        if error.acceptable or self._is_only or not hasattr(self, "_session"):
            self._session = session
        return error.acceptable

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        return OnnxEvaluator(lambda planes: self._session(planes), shape)


class BackendChoice(Generic[Weights]):
    """Gives, for each version of the weights, the first back end that is accurate enough.

    With `by_speed` they are timed once, and the fastest comes first.
    """

    def __init__(self, backends: Sequence[Backend[Weights]], *, by_speed: bool = False) -> None:
        self._backends, self._must_rank = list(backends), by_speed and len(backends) > 1

    def load(self, weights: Weights, calibration: Calibration) -> Backend[Weights]:
        if self._must_rank:
            self._backends.sort(key=lambda backend: _seconds(backend, weights, calibration))
            self._must_rank = False
        accurate = (backend for backend in self._backends if backend.load(weights, calibration))
        return next(accurate, self._backends[0])  # One that the user named is used regardless.


def ask(evaluator: Evaluator, planes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The logits and values of one full batch."""
    evaluator.planes[:] = planes
    evaluator.submit(len(planes))
    return evaluator.wait()


def _seconds(backend: Backend[Weights], weights: Weights, calibration: Calibration) -> float:
    backend.load(weights, calibration)
    planes, times = calibration.planes[:32], []
    evaluator = backend.evaluator(planes.shape)
    for _ in range(8):
        started = time.perf_counter()
        ask(evaluator, planes)
        times.append(time.perf_counter() - started)
    return min(times)
