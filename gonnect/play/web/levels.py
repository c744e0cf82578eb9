"""How well the bot plays, from a level that a beginner can beat up to its full strength."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from gonnect.games import SWAP, Board
from gonnect.players import Analyst, Budget
from gonnect.players.bot import Bot

MAX_SECONDS = 30
ROLLOUTS_PER_VISIT = 25  # A rollout tells far less than a network's evaluation, and costs less.


@dataclass(frozen=True)
class Level:
    key: str
    name: str
    seconds: float
    visits: int | None = None
    """Of a network's search. A player that uses rollouts gets more."""
    temperature: float = 0.0
    slips: float = 0.0
    """The share of moves made at random. Even without search, a good network beats a beginner."""

    def choose(
        self, player: Analyst, board: Board, stop: threading.Event, random: np.random.Generator
    ) -> str:
        """A move at this level. It changes `player`, which must be a fork."""
        if self.temperature and isinstance(player, Bot):
            player.style = replace(player.style, temperature=self.temperature)
        move = player.choose(board, self.budget(player, stop))
        if random.random() >= self.slips or _must_stand(board, move):
            return move
        return str(random.choice([other for other in board.legal_moves() if other != SWAP]))

    def budget(self, player: Analyst, stop: threading.Event) -> Budget:
        return Budget(self.visits and self.visits * _scale(player), self.seconds, stop)


LEVELS = (
    Level("beginner", "Beginner", 1, visits=1, temperature=1.0, slips=0.6),
    Level("casual", "Casual", 1, visits=1, temperature=1.0, slips=0.25),
    Level("club", "Club", 1, visits=2, temperature=0.7, slips=0.06),
    Level("strong", "Strong", 2, visits=16),
    Level("expert", "Expert", 3, visits=300),
    Level("full", "Full strength", 5),
)


def as_given(player: Analyst) -> Level:
    """The level of the player's own budget, as in `builtin@800`."""
    visits, seconds = player.budget.visits, player.budget.seconds
    return Level(
        "given",
        "Custom",
        min(seconds or MAX_SECONDS, MAX_SECONDS),
        visits and -(-visits // _scale(player)),
    )


def _scale(player: Analyst) -> int:
    return 1 if isinstance(player, Bot) else ROLLOUTS_PER_VISIT


def _must_stand(board: Board, move: str) -> bool:
    """No level misses a win in one, or slips before the swap is settled."""
    after = board.copy()
    after.play(move)
    return after.winner == board.turn or after.can_swap or board.can_swap
