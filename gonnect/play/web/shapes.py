"""A board's layout as the page draws it. One unit is the least distance between two points."""

from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from gonnect.games import Game
from gonnect.games.contract import STONE_NAMES
from gonnect.games.drawing import svg
from gonnect.games.drawing.layout import Layout, layout_of
from gonnect.games.geometry import Spot


@cache
def geometry(game: Game) -> dict[str, Any]:
    layout, look = layout_of(game), game.geometry.look
    is_grid = game.geometry.has_coordinates
    # Labels keep their size on the screen as the grid gets finer.
    margin = 0.64 + 0.035 * game.shape[1] + 0.55 * game.is_hexagonal if is_grid else 1.1
    gap = 1.05 if game.is_hexagonal else (0.45 + margin) / 2
    rows = groupby(layout.names, itemgetter(0))
    opening = zip(game.move_names, game.opening_stones, strict=False)
    return {
        "box": layout.box(margin),
        "hexagonal": game.is_hexagonal,
        "look": look,
        "has_coordinates": is_grid,
        "stone_size": layout.stone_size,
        "fills_cells": layout.fills_cells,
        "rows": [[_point(layout, layout.names[place]) for place in row] for _, row in rows],
        "cell": layout.cell,
        "links": [] if look == "holes" else layout.edges,  # There, only a step's links join.
        "claims": {",".join(ends): svg.path([line]) for ends, line in layout.claims.items()},
        "patches": {ink: svg.path(cells) for ink, cells in layout.patches.items()},
        "grid": svg.path(layout.lines),
        "borders": {ink: svg.path(lines) for ink, lines in layout.borders.items()},
        "discs": [discs._asdict() for discs in layout.discs],
        "labels": [{"text": text, **_at(at)} for text, at in layout.writing(gap, all_round=True)],
        "name_height": layout.name_height if layout.shows_names else None,
        "fixed": [{"colour": colour, **_at(spot)} for spot, colour in layout.fixed_stones],
        "opening": {name: STONE_NAMES[colour] for name, colour in opening if colour},
        "stars": _stars(layout) if is_grid and look == "lines" and not layout.marked else [],
    }


def _at(spot: Spot) -> dict[str, Any]:
    return {"x": spot[0], "y": spot[1]}


def _point(layout: Layout, name: str) -> dict[str, Any]:
    """With its own `cell`, round the origin, unless it has the grid's."""
    x, y = spot = layout.spots[name]
    point = {"name": name, **_at(spot)}
    if layout.geometry.outlines or not layout.geometry.has_coordinates:
        point["cell"] = [(round(at[0] - x, 2), round(at[1] - y, 2)) for at in layout.cells[name]]
    return point


def _stars(layout: Layout) -> list[str]:
    """The landmarks of a Go board."""
    size = layout.game.size
    near = 3 if size >= 12 else 2
    lines = (near, size - 1 - near) if size >= 8 else ()
    centre = [(size // 2, size // 2)] if size % 2 and size >= 5 else []
    places = [(x, y) for x in lines for y in lines] + centre
    return [layout.names[place] for place in places if place in layout.names]
