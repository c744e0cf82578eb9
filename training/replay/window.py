"""The replay window: the newest positions, in memory that grows with the run up to a maximum."""

from collections import deque
from collections.abc import Iterable

import numpy as np

from gonnect.games import Game, load_game

from ..stage import ReplayConfig
from .games import Games, value_targets
from .samples import POSITION, Batch, empty_batch, fill

_SLACK = 1.25


def bytes_per_position(game: Game) -> int:
    """With room to grow, and for the moves of fast searches between positions."""
    return int(_SLACK * (game.move_count + POSITION.itemsize + 9))


class _Queue:
    """An array that grows at its end and shrinks at its front, in constant time on average."""

    def __init__(self, dtype: np.dtype, *row_shape: int) -> None:
        self.storage = np.empty((0, *row_shape), dtype)
        self.rows = self.storage
        self.dropped = self._front = 0

    def extend(self, rows: np.ndarray) -> None:
        held, needed = len(self.rows), len(self.rows) + len(rows)
        if self._front + needed > len(self.storage):
            if needed * (1 + _SLACK) / 2 > len(self.storage):
                self.storage = np.empty((int(needed * _SLACK), *rows.shape[1:]), rows.dtype)
            for at in range(0, held, 4096):  # numpy would copy all of an overlap aside first.
                self.storage[at : min(at + 4096, held)] = self.rows[at : at + 4096]
            self._front = 0
        self.rows = self.storage[self._front : self._front + needed]
        self.rows[held:] = rows

    def drop(self, count: int) -> None:
        self.rows = self.rows[count:]
        self.dropped += count
        self._front += count


class _Store:
    """The positions of one board size."""

    def __init__(self, game: Game) -> None:
        self.game, self.opening = game, game.new_state()
        self.moves = _Queue(np.dtype(np.int16))
        self.positions = _Queue(POSITION)
        self.policies = _Queue(np.dtype(np.uint8), game.move_count)
        self.untrained = _Queue(np.dtype(bool))

    def __len__(self) -> int:
        return len(self.positions.rows)

    def add(self, games: Games, config: ReplayConfig, is_new: bool) -> None:
        discount = 1 - config.length_penalty / self.game.area
        values = value_targets(self.game.rules, self.opening, games, config.value_lambda, discount)
        chosen = np.flatnonzero(games.has_policy)
        starts = np.repeat(games.lengths.cumsum() - games.lengths, games.lengths)[chosen]
        positions = np.empty(len(chosen), POSITION)
        positions["start"] = self.moves.dropped + len(self.moves.rows) + starts
        positions["ply"], positions["value"] = chosen - starts, values[chosen]
        positions["length"] = np.repeat(games.lengths, games.lengths)[chosen]
        self.moves.extend(games.moves)
        self.positions.extend(positions)
        self.policies.extend(games.policies)
        self.untrained.extend(np.full(games.positions, is_new))

    def drop(self, count: int) -> None:
        self.positions.drop(count)
        self.policies.drop(count)
        self.untrained.drop(count)
        if len(self):
            self.moves.drop(int(self.positions.rows[0]["start"]) - self.moves.dropped)

    def batch(
        self, rows: np.ndarray, plane_count: int, random: np.random.Generator
    ) -> Batch[np.ndarray]:
        game, positions = self.game, self.positions.rows[rows]
        positions["start"] -= self.moves.dropped
        symmetries = game.symmetries[random.integers(len(game.symmetries), size=len(rows))]
        batch = empty_batch(game, plane_count, len(rows))
        policies = self.policies.rows[rows]
        fill(game.rules, self.opening, self.moves.rows, positions, policies, symmetries, batch)
        return batch


class Replay:
    def __init__(
        self, game: str, features: str, config: ReplayConfig, earlier: "Replay | None" = None
    ) -> None:
        """It takes over the games and the counts of an `earlier` one, which is then of no use."""
        self._stores: dict[int, _Store] = {}
        self._arrivals: deque[list[int]] = deque()  # Size and positions, oldest first.
        self.added = 0
        """Positions ever added."""
        self.dropped = self.dropped_untrained = 0
        """Positions that have left the window since this start, and those never drawn."""
        self.owed = 0.0
        """Samples that the learner has yet to train on, to hold `reuse`."""
        if earlier is not None:
            vars(self).update(vars(earlier))
        self._game, self.config = game, config
        self.plane_count = load_game(game).plane_count(features)

    def __len__(self) -> int:
        return sum(map(len, self._stores.values()))

    @property
    def window(self) -> int:
        return self.config.window_after(self.added)

    @property
    def nbytes(self) -> int:
        queues = (q for s in self._stores.values() for q in (s.moves, s.positions, s.policies))
        return sum(queue.storage.nbytes for queue in queues)

    def owes(self, samples: int) -> bool:
        return len(self) >= self.config.min_positions and self.owed >= samples

    def add(self, games: Games) -> None:
        self.added += games.positions
        self.owed += self.config.reuse * games.positions
        self._keep(games, is_new=True)

    def restore(self, shards: Iterable[Games], added: int, owed: float) -> None:
        self.added, self.owed = added, owed
        for games in shards:
            self._keep(games, is_new=False)

    def _keep(self, games: Games, *, is_new: bool) -> None:
        if not games.positions:
            return
        if games.size not in self._stores:
            self._stores[games.size] = _Store(load_game(self._game, games.size))
        self._stores[games.size].add(games, self.config, is_new)
        if not self._arrivals or self._arrivals[-1][0] != games.size:
            self._arrivals.append([games.size, 0])
        self._arrivals[-1][1] += games.positions
        while (excess := len(self) - self.window) > 0:
            self._drop_oldest(excess)

    def sample(self, count: int, random: np.random.Generator) -> Batch[np.ndarray]:
        """A batch of one size, drawn so that every position is as likely as any other."""
        stores = list(self._stores.values())
        store = stores[random.choice(len(stores), p=np.array(list(map(len, stores))) / len(self))]
        rows = random.integers(len(store), size=count)
        store.untrained.rows[rows] = False
        return store.batch(rows, self.plane_count, random)

    def newest(
        self, size: int, among: int, count: int, random: np.random.Generator
    ) -> Batch[np.ndarray] | None:
        """A batch from the last `among` positions of a size, if there are any."""
        store = self._stores.get(size)
        if not store or not among:
            return None
        rows = len(store) - 1 - random.integers(min(among, len(store)), size=count)
        return store.batch(rows, self.plane_count, random)

    def _drop_oldest(self, most: int) -> None:
        size, held = self._arrivals[0]
        leaving = self._stores[size].untrained.rows[: min(most, held)]
        self.dropped += len(leaving)
        self.dropped_untrained += int(leaving.sum())
        self._stores[size].drop(len(leaving))
        self._arrivals[0][1] -= most
        if most >= held:
            self._arrivals.popleft()
        if not self._stores[size]:
            del self._stores[size]
