"""Analysis in Leela Zero's notation, which Sabaki and Lizzie read."""

from collections.abc import Sequence
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.lines import best_line, whole_turns
from gonnect.games import Board
from gonnect.play.gtp.words import COLOURS, number
from gonnect.players import Analysis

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


def info_line(board: Board, analysis: Analysis) -> str:
    """The best move, and each other that was visited to its last step. Shares are of 10,000."""
    best, *others = analysis.candidates
    visited = ((other, whole_turns(board, other.line)) for other in others if other.visits)
    lines = [(best, best_line(board, analysis)), *(pair for pair in visited if pair[1])]
    reports = []
    for order, (move, line) in enumerate(lines):
        value = analysis.value if move.value is None else move.value
        reports.append(
            f"info move {line[0]} visits {max(move.visits, 1)} "
            f"winrate {round(5000 * (1 + value))} prior {round(10_000 * move.prior)} "
            f"order {order} pv {' '.join(line)}"
        )
    return " ".join(reports)
