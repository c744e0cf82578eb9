"""A replay that is filled once, and keeps some of its games from the learner."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..config import ReplayConfig
from .games import Games
from .samples import Batch
from .window import Replay


class _Fixed(Replay):
    @property
    def window(self) -> int:
        return len(self)

    def sample(self, count: int, random: np.random.Generator) -> Batch[np.ndarray]:
        """A game that was resigned has no final ownership, and no result but its value's sign."""
        batch = super().sample(count, random)
        batch.is_decided[batch.result == 0] = False
        np.copyto(batch.result, np.sign(batch.value), where=batch.result == 0)
        return batch

    def keep(self, games: Games) -> None:
        self._keep(games, is_new=False)


class Dataset(_Fixed):
    def __init__(self, game: str, features: str, config: ReplayConfig) -> None:
        super().__init__(game, features, config)
        self._held_out = _Fixed(game, features, config)

    def hold_out(self, games: Games) -> None:
        self._held_out.keep(games)

    def held_out(self, batches: int, size: int) -> Iterator[Batch[np.ndarray]]:
        """At most so many, and the same every time, so that only the network moves a curve."""
        self._held_out.plane_count, random = self.plane_count, np.random.default_rng(0)
        batches = min(batches, 1 + 2 * len(self._held_out) // size)
        return (self._held_out.sample(size, random) for _ in range(batches))

    def owes(self, samples: int) -> bool:
        return self.owed >= samples

    def restore(self, shards: Iterable[Games], added: int, owed: float) -> None:
        """Its games come from their source at every start."""
        self.added = added
