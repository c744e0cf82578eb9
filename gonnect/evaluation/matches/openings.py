"""Given positions for games to start from."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.collection import Collection, board_of, count_games, text_of
from gonnect.files import home_expanded
from gonnect.games import Board, Game
from gonnect.randomness import Seed
from gonnect.records import Record, parse_record

MAX_OPENINGS = 100_000
Item = TypeVar("Item")


def read_openings(
    path: str | Path, game: Game, warn: Callable[[str], None], take: Callable[[Board], Item]
) -> list[Item]:
    """What `take` makes of the last position of each record, or of each line of a text file."""
    collection, file = Collection([path], warn), home_expanded(path)
    options = {"game": game.name, "size": game.size}

    def opening(record: Record) -> Item:
        return take(checked_opening(board_of(record, game), game))

    if not file.is_dir() and not count_games(text := text_of(file)):
        return _lines(text, file, game, opening)
    found = [item for _, item in islice(collection.read(opening, **options), MAX_OPENINGS + 1)]
    _check_count(len(found), file)
    collection.tell(len(found))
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


def _lines(text: str, file: Path, game: Game, opening: Callable[[Record], Item]) -> list[Item]:
    lines = [(n, line.strip(' \t"\0\x1a')) for n, line in enumerate(text.splitlines(), 1)]
    lines = [(n, line) for n, line in lines if line.strip(",; \t") and not line.startswith("#")]
    _check_count(len(lines), file)
    found = []
    for number, line in lines:
        try:
            record = parse_record(line, game=game.name, size=game.size, lettering="standard")
            found.append(opening(record))
        except BadInput as error:
            raise BadInput(f"{file}, line {number}: {error}") from None
    return found


def _check_count(count: int, path: Path) -> None:
    if not 1 <= count <= MAX_OPENINGS:
        raise BadInput(f"{path} must hold 1 to {MAX_OPENINGS:,} openings")
