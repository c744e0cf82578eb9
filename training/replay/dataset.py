"""A replay that is filled once, and drops nothing."""

from collections.abc import Iterator

import numpy as np

from .samples import Batch
from .window import Replay

_FIXED_BATCH = 256


class Dataset(Replay):
    @property
    def window(self) -> int:
        return len(self)

    def sample(self, count: int, random: np.random.Generator) -> Batch[np.ndarray]:
        """A game that was resigned has no final ownership, and no result but its value's sign."""
        batch = super().sample(count, random)
        batch.is_decided[batch.result == 0] = False
        np.copyto(batch.result, np.sign(batch.value), where=batch.result == 0)
        return batch

    def fixed_batches(self, samples: int) -> Iterator[Batch[np.ndarray]]:
        """Of at most so many, and the same every time, so that only the network moves a curve."""
        random, count = np.random.default_rng(0), min(samples, 2 * len(self) + _FIXED_BATCH)
        return (self.sample(_FIXED_BATCH, random) for _ in range(count // _FIXED_BATCH))
