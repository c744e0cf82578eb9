"""What a search needs of a network."""

from typing import Protocol

import numpy as np


class Evaluator(Protocol):
    """Turns planes into priors and values. One batch is in flight at a time."""

    planes: np.ndarray
    """uint8 (batch, planes, rows, columns), for the caller to fill."""

    def submit(self, count: int) -> None:
        """Start on the first `count` rows of `planes`."""

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        """float32 log priors (≥ count, moves), up to a constant, and values (≥ count,).

        They are good until the next `submit`.
        """


class FixedEvaluator:
    """A stand-in that costs nothing: the same peaked priors and even value for any position."""

    def __init__(self, shape: tuple[int, ...], move_count: int, peak: float = 2.0) -> None:
        self.planes = np.zeros(shape, np.uint8)
        logits = peak * np.random.default_rng(0).standard_normal(move_count, np.float32)
        self._answer = np.tile(logits, (shape[0], 1)), np.zeros(shape[0], np.float32)

    def submit(self, count: int) -> None:
        pass

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        return self._answer
