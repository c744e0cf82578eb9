"""How well the bot plays, from a level that a beginner can beat up to its full strength."""

import threading
from dataclasses import dataclass

import numpy as np

from gonnect.games import Board
from gonnect.players import Analyst, Budget
from gonnect.players.player import opens_under_swap, whole_turn
from gonnect.players.specs import split_spec

MAX_SECONDS = 30


@dataclass(frozen=True)
class Level:
    key: str
    name: str
    seconds: float
    visits: int | None = None
    overlooks: float = 0.0
    """The chance of not seeing each good move, best first. It plays the first that it sees."""
    horizon: int = 12
    """However much it overlooks, it plays one of so many best moves."""
    rollouts_per_visit: int = 500
    """For a player without a network, whose visits tell far less and cost less."""

    def choose(
        self, player: Analyst, board: Board, stop: threading.Event, random: np.random.Generator
    ) -> str:
        """No level overlooks a winning move, or any move before the swap is settled."""
        budget = self.budget(player, stop)
        if not self.overlooks or opens_under_swap(board) or board.can_swap:
            return player.choose(board, budget)

        def seen(position: Board) -> str:
            analysis = player.analyse(position, budget)
            best = analysis.candidates[: 1 if analysis.value == 1 else self.horizon]
            return best[(random.geometric(1 - self.overlooks) - 1) % len(best)].move

        return whole_turn(board, seen(board), seen)

    def budget(self, player: Analyst, stop: threading.Event) -> Budget:
        scale = 1 if player.file else self.rollouts_per_visit
        return Budget(self.visits and self.visits * scale, self.seconds, stop)


# About 200 Elo apart, as scripts/benchmarks/levels.py measures.
LEVELS = (
    Level("beginner", "Beginner", 1, visits=1, overlooks=0.9),
    Level("beginner-2", "Beginner 2", 1, visits=1, overlooks=0.84),
    Level("beginner-3", "Beginner 3", 1, visits=1, overlooks=0.78),
    Level("casual", "Casual", 1, visits=1, overlooks=0.71),
    Level("casual-2", "Casual 2", 1, visits=1, overlooks=0.64),
    Level("casual-3", "Casual 3", 1, visits=1, overlooks=0.56),
    Level("club", "Club", 1, visits=1, overlooks=0.46),
    Level("club-2", "Club 2", 1, visits=1, overlooks=0.33),
    Level("club-3", "Club 3", 1, visits=1, overlooks=0.17),
    Level("club-4", "Club 4", 1, visits=1),
    Level("strong", "Strong", 2, visits=18),
    Level("strong-2", "Strong 2", 2, visits=40),
    Level("expert", "Expert", 3, visits=100),
    Level("expert-2", "Expert 2", 3, visits=300),
    Level("full", "Full strength", 5),
)


def levels_of(player: Analyst, spec: str | None) -> tuple[Level, ...]:
    """A `spec` that says more than who plays adds a level."""
    return (as_given(player), *LEVELS) if spec and split_spec(spec)[1] else LEVELS


def as_given(player: Analyst) -> Level:
    """The level of the player's own budget, as in `builtin@800`."""
    seconds = min(player.budget.seconds or MAX_SECONDS, MAX_SECONDS)
    return Level("given", "Custom", seconds, player.budget.visits, rollouts_per_visit=1)
