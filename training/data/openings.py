"""The positions of `selfplay.openings`, as the moves that reach them."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.matches.openings import read_openings
from gonnect.games import Board, load_game

from ..stage import Stage
from .sources import steps_of

_COLOURS = "black", "white"


def load_openings(
    stages: Sequence[Stage], note: Callable[[str], None]
) -> dict[str | None, list[np.ndarray]]:
    """By each path that the schedule will name."""
    game = load_game(stages[0].game, stages[0].size)
    paths = dict.fromkeys(stage.selfplay.openings for stage in stages)
    return {path: read_openings(path, game, note, _moves_to) for path in paths if path}


def _moves_to(board: Board) -> np.ndarray:
    moves = steps_of(_played_out(board) if board.is_set_up else board)
    if not len(moves):
        raise BadInput("it has no moves")
    return moves


def _played_out(wanted: Board) -> Board:
    """Games are stored as moves, so stones that were set up must be placed in turn."""
    board = Board(wanted.size, wanted.game.name, swap=False)
    left = {c: [point for point in wanted.stones(c) if not board[point]] for c in _COLOURS}
    with suppress(BadInput):
        while left[board.turn]:
            board.step(left[board.turn].pop())
    is_same = all(board.stones(colour) == wanted.stones(colour) for colour in (*_COLOURS, "grey"))
    if not is_same or board.turn != wanted.turn or board.is_over or board.is_mid_turn:
        raise BadInput("its stones were set up, and placing them in turn does not reach it")
    return board
