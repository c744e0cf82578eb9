"""How well the bot plays, from a level that a beginner can beat up to its full strength."""

import threading
from dataclasses import dataclass

import numpy as np

from gonnect.games import SWAP, Board
from gonnect.games.turns import turn_name
from gonnect.players import Analyst, Budget
from gonnect.players.specs import split_spec

MAX_SECONDS = 30


@dataclass(frozen=True)
class Level:
    key: str
    name: str
    seconds: float
    visits: int | None = None
    rollouts_per_visit: int = 25
    """For a player without a network, whose visits tell far less and cost less."""
    temperature: float = 0.0
    slips: float = 0.0
    """The share of moves made at random. Even without search, a good network beats a beginner."""

    def choose(
        self, player: Analyst, board: Board, stop: threading.Event, random: np.random.Generator
    ) -> str:
        """A move at this level. It changes `player`, which must be a fork."""
        if self.temperature:
            player.set_temperature(self.temperature)
        move = player.choose(board, self.budget(player, stop))
        if random.random() >= self.slips or _must_stand(board, move):
            return move
        return _random_turn(board.copy(), random)

    def budget(self, player: Analyst, stop: threading.Event) -> Budget:
        scale = 1 if player.file else self.rollouts_per_visit
        return Budget(self.visits and self.visits * scale, self.seconds, stop)


LEVELS = (
    Level("beginner", "Beginner", 1, visits=1, temperature=0.74, slips=0.6),
    Level("casual", "Casual", 1, visits=1, temperature=0.74, slips=0.25),
    Level("club", "Club", 1, visits=2, temperature=0.7, slips=0.06),
    Level("strong", "Strong", 2, visits=16),
    Level("expert", "Expert", 3, visits=300),
    Level("full", "Full strength", 5),
)


def levels_of(player: Analyst, spec: str | None) -> tuple[Level, ...]:
    """A `spec` that says more than who plays adds a level."""
    return (as_given(player), *LEVELS) if spec and split_spec(spec)[1] else LEVELS


def as_given(player: Analyst) -> Level:
    """The level of the player's own budget, as in `builtin@800`."""
    seconds = min(player.budget.seconds or MAX_SECONDS, MAX_SECONDS)
    return Level("given", "Custom", seconds, player.budget.visits, rollouts_per_visit=1)


def _random_turn(board: Board, random: np.random.Generator) -> str:
    """Step by step, since whole turns can be too many to list."""
    steps: list[str] = []
    while not steps or board.is_mid_turn:
        steps.append(str(random.choice([step for step in board.legal_steps() if step != SWAP])))
        board.step(steps[-1])
    return turn_name(steps)


def _must_stand(board: Board, move: str) -> bool:
    """No level misses a win in one, or slips before the swap is settled."""
    after = board.copy()
    after.play(move)
    wins = after.winner is not None and after.seat_of(after.winner) == board.seat_of(board.turn)
    return wins or after.can_swap or board.can_swap
