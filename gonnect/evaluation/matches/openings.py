"""Given positions for games to start from."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.collection import Collection, Place, board_of
from gonnect.files import home_expanded
from gonnect.games import Board, Game
from gonnect.randomness import Seed
from gonnect.records import Record

MAX_OPENINGS = 100_000
Item = TypeVar("Item")


class _Book(Collection):
    def pass_over(self, place: Place, reason: BadInput) -> None:
        """A slip in a typed list is refused, since whoever typed it can mend it."""
        if place.line and self.files == [place.file]:
            raise BadInput(f"{place}: {reason}")
        super().pass_over(place, reason)


def read_openings(
    path: str | Path, game: Game, warn: Callable[[str], None], take: Callable[[Board], Item]
) -> list[Item]:
    """What `take` makes of the last position of each record, or of each line of a text file."""

    def opening(record: Record) -> Item:
        return take(checked_opening(board_of(record, game), game))

    book = _Book([path], warn)
    lines = {"per_line": True, "is_in_folder": book.files != [home_expanded(path)]}
    openings = book.read(opening, game=game.name, size=game.size, **lines)
    found = [item for _, item in islice(openings, MAX_OPENINGS + 1)]
    if len(found) > MAX_OPENINGS:
        raise BadInput(f"{path} must hold 1 to {MAX_OPENINGS:,} openings")
    book.tell(len(found))
    return found


def checked_opening(board: Board, game: Game) -> Board:
    if not isinstance(board, Board):
        raise BadInput(f"an opening is a Board, not a {type(board).__name__}")
    if (board.game.name, board.size) != (game.name, game.size):
        raise BadInput(f"the opening is of {board.game}, not {game}")
    if board.is_over:
        raise BadInput("the game is over, so it is no opening")
    return board


def shuffled_openings(boards: Sequence[Board], swap: bool, seed: Seed) -> Iterator[Board]:
    """Each comes once before any comes again. It offers swap only in a match that has it."""
    random = np.random.default_rng(seed)
    while True:
        for index in random.permutation(len(boards)):
            board = boards[index].copy()
            board.swap = (board.swap and swap) or board.took_swap
            yield board
