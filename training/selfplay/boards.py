"""Which board self-play is on, and the games that wait on the others."""

import numpy as np

from gonnect.games import Game, load_game

from ..config import TrainConfig
from ..replay.games import Games


class Boards:
    def __init__(self, config: TrainConfig) -> None:
        self.config = config
        self.reached: Game = load_game(config.game, config.size_at(0, 0))
        """The curriculum's."""
        self.in_play = self.reached
        """`reached`, or a smaller one while it is rehearsed."""
        self.unfinished: dict[int, Games] = {}
        """By size, the games for self-play to take up when it next comes to that board."""
        self.books: dict[str | None, list[np.ndarray]] = {}
        """The openings of each path that `selfplay.openings` will name."""

    @property
    def openings(self) -> list[np.ndarray]:
        """The moves that games begin with now. They are for the run's own board."""
        is_own = self.in_play.size == self.config.size
        return self.books.get(self.config.selfplay.openings, []) if is_own else []

    def restore(self, unfinished: Games) -> None:
        self.reached = self.in_play = load_game(self.config.game, unfinished.size)
        self.unfinished = {unfinished.size: unfinished}

    def advance(self, samples: int, budget_spent: float | None) -> None:
        """A longer budget does not take the curriculum back."""
        config = self.config
        size = max(self.reached.size, config.size_at(samples, budget_spent or 0))
        self.reached = load_game(config.game, size)
        self.in_play = load_game(config.game, config.rehearsal.size_at(samples, size))
