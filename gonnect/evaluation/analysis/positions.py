"""Analysing a list of positions, some of which may be finished."""

from collections.abc import Callable, Sequence

from gonnect.games import Board
from gonnect.players import Analysis, Analyst

_BATCH = 32


def analyse_all(
    analyst: Analyst, boards: Sequence[Board], on_positions: Callable[[int], None]
) -> list[Analysis | None]:
    """None for a finished game. The batches are small enough for progress to show."""
    width, analyses = _BATCH if analyst.batched else 1, list[Analysis | None]()
    for first in range(0, len(boards), width):
        part = boards[first : first + width]
        found = iter(analyst.analyse_many([board for board in part if not board.is_over]))
        analyses += (None if board.is_over else next(found) for board in part)
        on_positions(len(part))
    return analyses


def value_for(colour: str, board: Board, analysis: Analysis | None) -> float:
    if analysis is None or board.is_dead:
        return 0.0 if board.winner is None else 1.0 if board.winner == colour else -1.0
    return analysis.value if board.turn == colour else -analysis.value


def chances_of(value: float) -> float:
    """A value as a share from 0 to 1, in which a draw counts half."""
    return (1 + value) / 2
