"""Opening maps: what each move is worth, by an equal search of the position after it."""

from collections.abc import Callable
from dataclasses import dataclass

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.positions import analyse_all, chances_of, value_for
from gonnect.games import Board
from gonnect.games.board import other_colour
from gonnect.players import Analyst


@dataclass(frozen=True)
class Opening:
    moves: tuple[str, ...]
    """A move and its mirror images."""
    chances: float
    """From 0 to 1, for the colour that makes it."""
    line: tuple[str, ...]
    """The best play after the first of `moves`."""


@dataclass(frozen=True)
class OpeningMap:
    board: Board
    openings: list[Opening]
    """Best first."""

    @property
    def chances(self) -> dict[str, float]:
        return {move: opening.chances for opening in self.openings for move in opening.moves}

    @property
    def fairest(self) -> list[Opening]:
        return sorted(self.openings, key=lambda opening: abs(opening.chances - 0.5))


def map_openings(
    analyst: Analyst, board: Board, on_positions: Callable[[int], None] = lambda count: None
) -> OpeningMap:
    """Of the next step, where a turn has several. Mirror images share one search."""
    if board.is_over:
        raise BadInput("the game is over, so there is no move to map")
    mirrors = board.distinct_steps()
    boards = [board.copy() for _ in mirrors]
    for after, moves in zip(boards, mirrors, strict=True):
        after.step(moves[0])
    analyses = analyse_all(analyst, boards, on_positions)
    openings = [
        Opening(
            moves,
            chances_of(value_for(_colour_after(board, after), after, analysis)),
            analysis.candidates[0].line if analysis else (),
        )
        for moves, after, analysis in zip(mirrors, boards, analyses, strict=True)
    ]
    return OpeningMap(board, sorted(openings, key=lambda opening: -opening.chances))


def _colour_after(board: Board, after: Board) -> str:
    """That of the player who has moved, which a contract may have changed."""
    return board.turn if after.swapped == board.swapped else other_colour(board.turn)
