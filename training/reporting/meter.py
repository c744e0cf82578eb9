"""The figures of a stretch of training, gathered round by round."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gonnect.games import Game
from gonnect.games.contract import BLACK

from ..replay.games import Games
from ..selfplay.actor import Effort


class Meter:
    def __init__(self) -> None:
        self._started = time.perf_counter()
        self.extras: dict[str, float] = {}
        self.card_use: list[float] = []
        self._effort: Effort | None = None
        self._counts: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()
        self._seconds: dict[str, float] = defaultdict(float)

    @property
    def age(self) -> float:
        return time.perf_counter() - self._started

    @contextmanager
    def timing(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._seconds[part] += time.perf_counter() - started

    def count_samples(self, samples: int) -> None:
        self._counts["samples"] += samples

    def count_games(self, game: Game, games: Games, effort: Effort) -> None:
        self._effort = effort + (self._effort or Effort())
        self._counts.update(
            games=len(games.lengths),
            moves=len(games.moves),
            black_wins=int(np.count_nonzero(games.results == BLACK)),
        )
        counts = np.bincount(games.endings, minlength=len(game.endings)).tolist()
        self._endings.update(dict(zip(game.endings, counts, strict=True)))

    def rates(self) -> dict[str, float]:
        counts, age, seconds = self._counts, self.age, {"learner": 0.0, **self._seconds}
        rates = {"speed/samples_per_s": counts["samples"] / age}
        in_rounds = age - seconds.get("saving", 0) - seconds.get("evaluation", 0)
        rates["speed/learner_busy"] = seconds["learner"] / max(in_rounds, 1e-6)
        if effort := self._effort:
            rates["speed/simulations_per_s"] = effort.simulations / age
            rates["speed/games_per_s"] = counts["games"] / age
            seconds |= {"search": effort.search_seconds, "network": effort.network_seconds}
            seconds["publishing"] = effort.publishing_seconds
        total = sum(seconds.values()) or 1
        return rates | {f"time/{part}": spent / total for part, spent in seconds.items()}

    def scalars(self) -> dict[str, float]:
        counts, scalars = self._counts, dict(self.extras)
        if games := counts["games"]:
            scalars["games/length"] = counts["moves"] / games
            scalars["games/black_win_rate"] = counts["black_wins"] / games
            scalars |= {f"games/ended_by_{how}": n / games for how, n in self._endings.items()}
        return scalars
