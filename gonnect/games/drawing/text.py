"""A scene as lines of text. No line is empty, since that would end an answer in GTP."""

import math
import textwrap
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from gonnect.games.contract import COLOUR_NAMES, EMPTY, STONE_NAMES
from gonnect.games.drawing.layout import Layout
from gonnect.games.drawing.scene import Scene
from gonnect.games.geometry import Side, grid_spot

LETTERS = {"black": "X", "white": "O", "grey": "+"}
_EMPTY, _MARKED, _BEYOND = ".", "*", ":"
_ROWS_PER_UNIT = [tenths / 10 for tenths in range(10, 21)]  # The choices for a board off a grid.
_NOTE_WIDTH = 79


class Piece(NamedTuple):
    text: str
    point: str | None = None
    is_margin: bool = False


_Rows = dict[int, dict[int, Piece]]
"""Each piece, by its line and then the column at which it starts."""


def plain(scene: Scene) -> str:
    lines = pieces(scene.layout, 2, lambda point: " " + sign(scene, point))
    rows = ("".join(piece.text for piece in line).rstrip() for line in lines)
    return "\n".join([*rows, *notes(scene)])


def sign(scene: Scene, point: str) -> str:
    """A stone's letter. An empty point is a dot, or its name if no coordinates give that."""
    if point in scene.stones:
        return LETTERS[scene.stones[point]]
    if not scene.layout.geometry.has_coordinates:
        return point
    return _MARKED if point in scene.layout.marked else _EMPTY


def pieces(
    layout: Layout, width: int, draw: Callable[[str], str], *, all_round: bool = False
) -> Iterator[list[Piece]]:
    """Those of each line. On a grid, `draw` writes a point `width` wide: even, for hexagons."""
    is_grid = layout.geometry.has_coordinates
    rows = _on_grid(layout, width, draw, all_round) if is_grid else _off_grid(layout, draw)
    left = min(min(row) for row in rows.values())
    for _, row in sorted(rows.items()):
        line, end = list[Piece](), left
        for start, piece in sorted(row.items()):
            if start > end:
                line.append(Piece(" " * (start - end), is_margin=is_grid or not line))
            line.append(piece)
            end = max(start, end) + len(piece.text)
        if line[-1].is_margin:
            line[-1] = line[-1]._replace(text=line[-1].text.rstrip())
        yield line


def notes(scene: Scene) -> list[str]:
    """What the letters cannot show: sides that are not a grid's own, links and the score."""
    layout, found = scene.layout, []
    for owner in EMPTY, *COLOUR_NAMES:
        sides = [side for side in layout.geometry.sides if side.owner == owner]
        if sides and (owner == EMPTY or not layout.geometry.has_coordinates):
            title = f"{COLOUR_NAMES[owner].title()}'s sides" if owner else "Sides"
            found.append(f"{title}: {', '.join(_span(layout, side) for side in sides)}")
    for colour in COLOUR_NAMES.values():
        if links := scene.links_of(colour):
            kind = "cells, each by two of its stones" if layout.claims else "links"
            found.append(f"{colour.title()}'s {kind}: {' '.join(map('-'.join, links))}")
    wrapper = textwrap.TextWrapper(_NOTE_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    return [line for note in (*found, scene.caption) for line in wrapper.wrap(note)]


def _span(layout: Layout, side: Side) -> str:
    """Its ends; or all of it, if cells of odd shapes hide which lie on the rim."""
    names = [layout.names[place] for place in layout.along(side)]
    return " ".join(names) if layout.geometry.outlines else f"{names[0]}..{names[-1]}"


def _on_grid(layout: Layout, width: int, draw: Callable[[str], str], all_round: bool) -> _Rows:
    game, end = layout.game, max(width - 1, 2)  # A sign ends at that column of its place.
    width = max(width, 1 + max(map(len, game.column_names)))
    width += width % 2 * game.is_hexagonal
    placed = {place: Piece(draw(name).ljust(width), name) for place, name in layout.names.items()}
    for place, colour in layout.places_beyond.items():
        letter = LETTERS[STONE_NAMES[colour]].lower() if colour else _BEYOND
        placed[place] = Piece(letter.rjust(end).ljust(width))
    for text, place, _ in layout.coordinates(all_round=all_round):
        placed[place] = Piece(text.rjust(end).ljust(width), is_margin=True)
    rows: _Rows = {}
    for place, piece in placed.items():
        rows.setdefault(place[0], {})[round(width * grid_spot(place, game.row_shift)[0])] = piece
    return rows


def _off_grid(layout: Layout, draw: Callable[[str], str]) -> _Rows:
    """Each point near its spot, as narrowly as leaves a space between any two names."""
    across, down = min((_columns_per_unit(layout, rows), rows) for rows in _ROWS_PER_UNIT)
    rows: _Rows = {}
    for name, (x, y) in layout.spots.items():
        text = draw(name).strip()
        start = math.floor(across * x - len(text) / 2 + 0.501)
        rows.setdefault(round(down * y), {})[start] = Piece(text, name)
    return rows


def _columns_per_unit(layout: Layout, rows_per_unit: float) -> float:
    """At least twice as many, since a character is twice as high as it is wide."""
    spots = layout.spots.items()
    placed = sorted((round(rows_per_unit * y), x, max(len(name), 3)) for name, (x, y) in spots)
    needs = (
        ((length + next_length) / 2 + 1) / max(next_x - x, 0.01)
        for (row, x, length), (next_row, next_x, next_length) in pairwise(placed)
        if row == next_row
    )
    return max([2 * rows_per_unit, *needs])
