"""A game, with what people write about it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gonnect.games import Board


class Variation(NamedTuple):
    moves: tuple[str, ...]
    comment: str = ""


@dataclass
class Record:
    """Each dict is keyed by the number of moves made, swap included: 0 is before the first.

    `black` and `white` name those who hold the colours at the end, as `result` counts them. After
    a swap, `black` is thus the player who swapped, and `white` the one who opened.
    """

    board: Board
    """The position after the main line. `board.initial()` and `board.moves` give the game."""
    black: str = ""
    white: str = ""
    result: str | None = None
    """SGF's RE, such as `B+R`. None leaves it to the board."""
    comments: dict[int, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    """What the user should hear about how the record was read."""
    variations: dict[int, list[Variation]] = field(default_factory=dict)
    """Lines that could have been played in place of the next move."""
    marks: dict[int, str] = field(default_factory=dict)
    """Verdicts on the move just made: `doubtful`, `mistake` or `blunder`."""
    details: dict[str, str] = field(default_factory=dict)
    """Other facts about the game, under their SGF names, such as DT for the date."""


def result_on(board: Board) -> str | None:
    """SGF's RE for a game that ended on the board."""
    if board.winner:
        return f"{board.winner[0].upper()}+"
    return "0" if board.is_over else None
