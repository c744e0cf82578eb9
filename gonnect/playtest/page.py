"""Playtests as one HTML page, which needs nothing else."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2

from gonnect.games import Board
from gonnect.games.drawing import svg
from gonnect.games.drawing.scene import Scene
from gonnect.outputs import Kind, head
from gonnect.playtest.figures import Report, side_by_side

_SIGNATURE = "gonnect-zero playtest"
PLAYTEST_PAGE = Kind(
    "a playtest's page",
    (".html", ".htm"),
    lambda path: _SIGNATURE.encode() in head(path),
    needs_suffix=True,
)


def page_of(reports: Sequence[Report]) -> str:
    source = (files("gonnect.playtest") / "page.html").read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        signature=_SIGNATURE,
        reports=reports,
        rows=side_by_side(reports),
        maps=[svg.draw(Scene.of(Board(game=r.game)), r.evidence.first_moves) for r in reports],
        games=[*map(_typical_game, reports)],
    )


def _typical_game(report: Report) -> dict[str, Any]:
    """Each position is a list of indices into `parts`, since most parts stay from move to move."""
    (played, chances), parts = report.typical, dict[str, int]()
    pictures = (svg.parts(Scene.of(board)) for board in played.positions(report.game))
    positions = [[parts.setdefault(part, len(parts)) for part in picture] for picture in pictures]
    moves = played.moves.split()
    return {"parts": [*parts], "positions": positions, "moves": moves, "chances": chances}
