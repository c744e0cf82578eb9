"""Where a board's points lie, which is all that a view needs to know to draw it.

A *place* is a row and a column of the grid. A *spot* is where something is drawn: x runs to the
right and y down, and no two points are nearer than one unit.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

import numpy as np

Place = tuple[int, int]
Spot = tuple[float, float]
Look = Literal["cells", "lines", "holes"]
"""Stones stand in cells that tile the board, where lines cross, or in holes with no lines."""


class Side(NamedTuple):
    places: Collection[Place]
    owner: int
    """A colour, or EMPTY for a side that serves both."""


class Region(NamedTuple):
    places: Collection[Place]
    outline: Sequence[Spot]


@dataclass(frozen=True)
class Geometry:
    spots: Mapping[Place, Spot]
    """Of the board's points, row by row."""
    edges: Collection[tuple[Place, Place]]
    """The pairs of points that touch, or that a link could join."""
    look: Look
    has_coordinates: bool = True
    """Whether the grid is drawn as it is stored, and points are named by its columns and rows."""
    sides: Sequence[Side] = ()
    """To be painted along the rim. A game on a grid may give `owner_beyond` instead."""
    marked: Collection[Place] = ()
    """Points that count for more than others."""
    beyond: Mapping[Spot, int] = field(default_factory=dict)
    """Cells outside the board that matter to play, each with a stone's colour or EMPTY."""
    outlines: Mapping[Place, Sequence[Spot]] = field(default_factory=dict)
    """The corners of each cell. By default a cell is what lies nearest to its point."""
    labels: Sequence[tuple[str, Spot]] = ()
    """For a board without coordinates. If it has none, views write names on its empty points."""
    regions: Sequence[Region] = ()
    """Ground that stones can claim. A link claims the smallest region that has both of its ends."""

    def to_scale(self) -> Self:
        """Drawn at a scale that is plainly not ours, it gets its nearest points a unit apart."""
        spots = np.array([complex(*spot) for spot in self.spots.values()])
        gaps = abs(spots[:, None] - spots)
        unit = float(gaps[gaps > 0].min(initial=np.inf))
        if self.has_coordinates or 0.98 < unit < (2 if self.outlines or self.labels else 1.02):
            return self

        def scaled(spot: Spot) -> Spot:
            return spot[0] / unit, spot[1] / unit

        return replace(
            self,
            spots={place: scaled(spot) for place, spot in self.spots.items()},
            beyond={scaled(spot): colour for spot, colour in self.beyond.items()},
            outlines={place: [*map(scaled, line)] for place, line in self.outlines.items()},
            labels=[(text, scaled(spot)) for text, spot in self.labels],
        )


def places_of(mask: np.ndarray) -> list[Place]:
    """Where a bool (rows, columns) is true, row by row."""
    return [(row, column) for row, column in np.argwhere(mask).tolist()]


def grid_spot(place: Place, row_shift: float) -> Spot:
    row, column = place
    return column + row_shift * row, row * math.sqrt(1 - row_shift**2)


def grid_steps(row_shift: float) -> list[Place]:
    """From a place to its neighbours, clockwise from the right."""
    right = int(row_shift < 0)  # The column, from here, of the neighbour down to the right.
    half = [(0, 1), (1, right), (1, right - 1)] if row_shift else [(0, 1), (1, 0)]
    return [*half, *((-down, -across) for down, across in half)]


def grid_geometry(on_board: np.ndarray, row_shift: float) -> Geometry:
    """A square grid's lines, or hexagonal cells if its rows are shifted."""
    spots = {place: grid_spot(place, row_shift) for place in places_of(on_board)}
    steps = [step for step in grid_steps(row_shift) if step > (0, 0)]
    pairs = [((row, column), (row + r, column + c)) for row, column in spots for r, c in steps]
    edges = [pair for pair in pairs if pair[1] in spots]
    return Geometry(spots, edges, "cells" if row_shift else "lines")
