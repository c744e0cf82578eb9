"""Analysis in Leela Zero's notation, which Sabaki and Lizzie read."""

from collections.abc import Sequence
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.lines import best_line, whole_turns
from gonnect.games import Board
from gonnect.play.gtp.words import COLOURS, number
from gonnect.players import Analysis, Candidate

DEFAULT_CENTISECONDS = 100


class Options(NamedTuple):
    colour: str | None
    interval: float
    """Seconds between reports."""


def read_options(arguments: Sequence[str]) -> Options:
    """[COLOUR] [[interval] CENTISECONDS], in either order."""
    colour, centiseconds = None, float(DEFAULT_CENTISECONDS)
    for word in map(str.lower, arguments):
        if word in COLOURS:
            colour = COLOURS[word]
        elif word in ("avoid", "allow", "minmoves"):
            raise BadInput(f"{word} is not supported")
        elif word != "interval":
            centiseconds = number(word)
    return Options(colour, max(centiseconds, 1) / 100)


def info_line(board: Board, analysis: Analysis, played: str | None = None) -> str:
    """The move that is played, or else the best; then each other that was visited to its last step.

    Shares are of 10,000.
    """
    best, *others = analysis.candidates
    visited = ((other, whole_turns(board, other.line)) for other in others if other.visits)
    lines = [(best, best_line(board, analysis)), *(pair for pair in visited if pair[1])]
    if played and played != lines[0][1][0]:
        move = _candidate_of(played, board, analysis)
        line = next((line for _, line in lines if line[0] == played), (played,))
        lines = [(move, line), *(pair for pair in lines if pair[0] is not move)]
    reports = []
    for order, (move, line) in enumerate(lines):
        value = analysis.value if move.value is None else move.value
        reports.append(
            f"info move {line[0]} visits {max(move.visits, 1)} "
            f"winrate {round(5000 * (1 + value))} prior {round(10_000 * move.prior)} "
            f"order {order} pv {' '.join(line)}"
        )
    return " ".join(reports)


def _candidate_of(turn: str, board: Board, analysis: Analysis) -> Candidate:
    """That of its first step. Swap takes the other side of the whole search."""
    step = board.game.steps_in(turn)[0]
    swap = Candidate(turn, analysis.visits, -analysis.value, 0.0, (turn,))
    return next((move for move in analysis.candidates if move.move == step), swap)
