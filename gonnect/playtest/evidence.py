"""What a playtest has found, as it is kept on disk. `figures` draws the conclusions."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ValidationError

from gonnect.files import write_atomically
from gonnect.games import Board, Game

STRENGTHS = 4, 16, 64
"""In visits a move. A flaw that grows with skill is the one that matters."""
WEAKER = STRENGTHS[-1] // 8
"""The strongest plays this, for the worth of three doublings."""
YARDSTICK = "rave@1000"


class Played(NamedTuple):
    score: float
    """The opener's in self-play, and else that of the player under test."""
    ending: str
    moves: str

    def positions(self, game: Game) -> list[Board]:
        """From the empty board to the end."""
        boards = [Board(game=game, swap=False)]
        for move in self.moves.split():
            boards.append(boards[-1].copy())
            boards[-1].play(move)
        return boards


class Evidence(BaseModel):
    bot: str
    """The identity of the player that it is from."""
    seconds: float = 0
    """Spent on it."""
    plain: dict[int, list[Played]] = {}
    """Self-play from the empty board, by strength."""
    with_swap: dict[int, list[Played]] = {}
    openings: dict[str, list[Played]] = {}
    """Self-play from the first moves that looked fairest."""
    mirrors: dict[str, list[Played]] = {}
    """As in any match, the player under test opens the games with even numbers."""
    depth: list[Played] = []
    yardstick: list[Played] = []
    first_moves: dict[str, float] = {}
    """The opener's chances after each, by search."""
    courses: list[list[float]] = []
    """For the first of the strongest plain games, the opener's chances in each position."""
    exact: dict[str, int | None] = {}
    """Each first move's value for the opener, without swap, if the solver was tried."""

    @property
    def strongest(self) -> list[Played]:
        return self.plain.get(STRENGTHS[-1], [])

    @classmethod
    def read(cls, path: Path, bot: str) -> Self:
        """Only what is proved outlasts a change of bot."""
        with suppress(OSError, ValidationError):
            kept = cls.model_validate_json(path.read_bytes())
            return kept if kept.bot == bot else cls(bot=bot, exact=kept.exact)
        return cls(bot=bot)

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode())
