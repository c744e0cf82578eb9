"""Where a board's parts are drawn, in pictures and in text.

A *place* is a row and a column of the grid, on the board or just beyond it. In a picture, one
unit is the distance between two neighbours, x runs to the right, and y runs down.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from gonnect.games.contract import COLOUR_NAMES, Game

Place = tuple[int, int]
Spot = tuple[float, float]
Piece = TypeVar("Piece")

_HALF_ROOT_3 = math.sqrt(3) / 2


class Label(NamedTuple):
    text: str
    place: Place
    beside: Place
    """The place on the board that it stands next to."""


def points(game: Game) -> dict[Place, str]:
    """Row by row."""
    places = np.argwhere(game.on_board).tolist()
    return {(row, column): game.move_names[row * game.shape[1] + column] for row, column in places}


def spot(game: Game, place: Place) -> Spot:
    row, column = place
    return round(column + game.row_shift * row, 3), round(row * _row_height(game), 3)


def links(game: Game) -> list[tuple[Place, Place]]:
    """The pairs of points that touch."""
    held = points(game)
    return [(p, q) for p in held for q in _neighbours(game, p) if p < q and q in held]


def outline(game: Game, place: Place) -> list[Spot]:
    """The corners of a point's cell, clockwise from the top of its right side."""
    x, y = spot(game, place)
    if not game.is_hexagonal:
        return [(x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5), (x - 0.5, y - 0.5)]
    radius, angles = 0.5 / _HALF_ROOT_3, np.radians(range(-30, 330, 60)).tolist()
    return [
        (round(x + radius * math.cos(a), 3), round(y + radius * math.sin(a), 3)) for a in angles
    ]


def grid_lines(game: Game) -> list[list[Spot]]:
    """Stones stand where a square grid's lines cross, and inside hexagonal cells."""
    if game.is_hexagonal:
        return [[*corners, corners[0]] for corners in (outline(game, p) for p in points(game))]
    return [[spot(game, place) for place in link] for link in links(game)]


def borders(game: Game) -> dict[str, list[tuple[Spot, Spot]]]:
    """The stretches of the rim that belong to each colour."""
    held, found = points(game), dict[str, list[tuple[Spot, Spot]]]()
    for place in held:
        corners = outline(game, place)
        for side, beyond in enumerate(_neighbours(game, place)):
            if beyond not in held and (owner := COLOUR_NAMES.get(game.owner_beyond(*beyond))):
                stretch = corners[side], corners[(side + 1) % len(corners)]
                found.setdefault(owner, []).append(stretch)
    return found


def labels(game: Game, *, all_round: bool = False) -> Iterator[Label]:
    """Coordinates: left and beneath, or `all_round`. Slanted lines have theirs at their start."""
    is_square = not game.is_hexagonal
    for row, name in enumerate(game.row_names):
        first, last = np.flatnonzero(game.on_board[row])[[0, -1]].tolist()
        yield Label(name, (row, first - 1), (row, first))
        if is_square and all_round:
            yield Label(name, (row, last + 1), (row, last))
    for column, name in enumerate(game.column_names):
        first, last = np.flatnonzero(game.on_board[:, column])[[0, -1]].tolist()
        if not is_square or all_round:
            yield Label(name, (first - 1, column), (first, column))
        if is_square:
            yield Label(name, (last + 1, column), (last, column))


def label_spot(game: Game, label: Label, gap: float) -> Spot:
    """`gap` from its point, where a whole step is 1."""
    (x, y), (far_x, far_y) = spot(game, label.beside), spot(game, label.place)
    return round(x + gap * (far_x - x), 3), round(y + gap * (far_y - y), 3)


def box(game: Game, margin: float) -> tuple[float, float, float, float]:
    """Left, top, width and height, with `margin` around the outermost points."""
    spots = np.array([spot(game, place) for place in points(game)])
    (left, top), (width, height) = spots.min(0) - margin, np.ptp(spots, axis=0) + 2 * margin
    return float(left), float(top), float(width), float(height)


def text_lines(
    game: Game, width: int, draw: Callable[[str], Piece], *, all_round: bool = False
) -> Iterator[list[str | Piece]]:
    """The pieces of each line. `draw` makes a point's, of `width` characters: even for hexagons."""
    pieces: dict[Place, str | Piece] = {place: draw(name) for place, name in points(game).items()}
    for text, place, _ in labels(game, all_round=all_round):
        pieces[place] = text.rjust(max(width - 1, 2)).ljust(width)
    starts = {place: round(width * spot(game, place)[0]) for place in pieces}
    for row in sorted({row for row, _ in pieces}):
        places = sorted(place for place in pieces if place[0] == row)
        *line, last = (pieces[place] for place in places)
        indent = " " * (starts[places[0]] - min(starts.values()))
        yield [indent, *line, last.rstrip() if isinstance(last, str) else last]


def _row_height(game: Game) -> float:
    return _HALF_ROOT_3 if game.is_hexagonal else 1


def _neighbours(game: Game, place: Place) -> list[Place]:
    """Clockwise from the right."""
    row, column = place
    right = int(game.row_shift < 0)  # The column, from here, of the neighbour down to the right.
    half = [(0, 1), (1, right), (1, right - 1)] if game.is_hexagonal else [(0, 1), (1, 0)]
    return [
        (row + sign * down, column + sign * across) for sign in (1, -1) for down, across in half
    ]
