"""A search's lines, which are of steps, as whole turns."""

from collections.abc import Sequence

from gonnect.games import Board
from gonnect.players import Analysis


def whole_turns(board: Board, steps: Sequence[str]) -> tuple[str, ...]:
    """A turn that the steps leave unfinished is dropped."""
    if board.game.longest_turn == 1:
        return tuple(steps)
    after = board.copy()
    for step in steps:
        after.step(step)
    return tuple(after.moves[len(board.moves) :])


def best_line(board: Board, analysis: Analysis) -> tuple[str, ...]:
    """It has at least one turn."""
    return whole_turns(board, analysis.candidates[0].line) or (analysis.move,)
