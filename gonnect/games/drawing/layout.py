"""Where the parts of an empty board are drawn, worked out from its game's `Geometry`."""

import cmath
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from gonnect.games.contract import COLOUR_NAMES, STONE_NAMES, Game
from gonnect.games.drawing import outlines
from gonnect.games.geometry import Place, Side, Spot, grid_spot, grid_steps

Line = list[Spot]

WOOD, INK, ACCENT = "#e3c185", "#5c4421", "#d62728"
STONE_INKS = {"black": "black", "white": "white", "grey": "#8d9096"}
_MARKED, _BEYOND, _PLATE = "#a3bd6e", "#b8955a", "#f5e3bb"
_TINTS = (
    *("#d62728", "#1f5fd0", "#17802f", "#8e24aa", "#00a5b5"),
    *("#7a4a12", "#ff5fb0", "#28306e", "#f06a00"),
)


class Label(NamedTuple):
    text: str
    place: Place
    beside: Place
    """The place that it stands next to."""


class Discs(NamedTuple):
    ink: str
    radius: float
    points: Sequence[str]


@cache
def layout_of(game: Game) -> "Layout":
    return Layout(game)


class Layout:
    """A picture is its `patches`, `lines`, `borders`, `discs` and `writing`, in that order."""

    def __init__(self, game: Game) -> None:
        self.game, self.geometry = game, game.geometry
        places, width = self.geometry.spots, game.shape[1]
        self.names = {place: game.move_names[place[0] * width + place[1]] for place in places}
        """Row by row."""
        self._at = {place: complex(*spot) for place, spot in places.items()}
        self.spots = {name: _spot(self._at[place]) for place, name in self.names.items()}
        self.marked = [name for place, name in self.names.items() if place in self.geometry.marked]
        self.shows_names = not (self.geometry.has_coordinates or self.geometry.labels)
        """Whether each point has its name written on it, where a stone will hide it."""
        self.fills_cells = bool(self.geometry.outlines)
        """Whether a stone colours its whole cell. In cells of odd shapes, chains show only so."""

    @cached_property
    def stone_size(self) -> float:
        """Against the usual. Pegs leave room for links, and stones grow with a game's own cells."""
        if self.geometry.outlines:
            cells = ((self._at[place], cell) for place, cell in self._cells.items())
            return round(2 * min(outlines.room(spot, cell) for spot, cell in cells), 2)
        return 0.72 if self.geometry.look == "holes" else 1

    @cached_property
    def edges(self) -> list[tuple[str, str]]:
        return [(self.names[one], self.names[two]) for one, two in self.geometry.edges]

    @cached_property
    def fixed_stones(self) -> list[tuple[Spot, str]]:
        """Those beyond the board, each with its colour."""
        beyond = self.geometry.beyond.items()
        return [(_spot(complex(*at)), STONE_NAMES[colour]) for at, colour in beyond if colour]

    @cached_property
    def cell(self) -> Line:
        """The outline of a grid's cells, round the origin."""
        return _line(self._grid_cell(0))

    @cached_property
    def cells(self) -> dict[str, Line]:
        """The outline of the ground that belongs to each point."""
        return {self.names[place]: _line(cell) for place, cell in self._cells.items()}

    @cached_property
    def patches(self) -> dict[str, list[Line]]:
        """Tinted cells, by their ink."""
        beyond = [_line(self._grid_cell(complex(*spot))) for spot in self.geometry.beyond]
        marked = [self.cells[name] for name in self.marked if self.geometry.look == "cells"]
        return {ink: cells for ink, cells in ((_BEYOND, beyond), (_MARKED, marked)) if cells}

    @cached_property
    def lines(self) -> list[Line]:
        if self.geometry.look == "cells":
            return [[*corners, corners[0]] for corners in self.cells.values()]
        if self.geometry.look == "lines":
            return [[self.spots[one], self.spots[two]] for one, two in self.edges]
        return [[*outline, outline[0]] for _, outline in self.geometry.regions]

    @cached_property
    def claims(self) -> dict[tuple[str, str], Line]:
        """The outline that a link fills, by its ends in the order of their names."""
        regions = sorted(self.geometry.regions, key=lambda region: -len(region.places))
        return {
            ends: [*outline]
            for places, outline in regions
            for ends in combinations(sorted(self.names[place] for place in places), 2)
        }

    @cached_property
    def borders(self) -> dict[str, list[Line]]:
        """The painted rim, by its ink: a player's colour, or a tint for a side that serves both."""
        sides, found = self.geometry.sides, dict[str, list[Line]]()
        inks = [
            COLOUR_NAMES.get(side.owner) or _TINTS[number % len(_TINTS)]
            for number, side in enumerate(sides)
        ]
        for ink, line in self._side_lines(inks) if sides else self._owned_stretches():
            found.setdefault(ink, []).append(_line(line))
        return found

    @cached_property
    def discs(self) -> list[Discs]:
        if self.geometry.look == "cells":
            return []
        everywhere = list(self.spots)
        found = [Discs(_MARKED, 0.56, self.marked)] if self.marked else []
        if self.shows_names:
            found.append(Discs(_PLATE, 0.31, everywhere))
        elif self.geometry.look == "holes":
            found.append(Discs(INK, 0.09, everywhere))
        return found

    def writing(self, gap: float, *, all_round: bool = False) -> list[tuple[str, Spot]]:
        """Round the board. Coordinates stand `gap` from their points, where a whole step is 1."""
        found = [(text, _spot(complex(*spot))) for text, spot in self.geometry.labels]
        for text, *places in self.coordinates(all_round=all_round):
            far, near = (complex(*grid_spot(place, self.game.row_shift)) for place in places)
            found.append((text, _spot(near + gap * (far - near))))
        return found

    @cached_property
    def name_height(self) -> float:
        """Of the type in which the longest name fits a point."""
        width = 1.2 if self.geometry.look == "cells" else 0.84
        return round(self.stone_size * width / max(3, *map(len, self.spots)), 2)

    def coordinates(self, *, all_round: bool = False) -> list[Label]:
        """Left and beneath, or `all_round`. A slanted line has its name at its start."""
        if not self.geometry.has_coordinates:
            return []
        game = self.game
        held = {*self.names, *self.places_beyond}
        if not game.is_hexagonal:  # In straight lines, even where the rim has gaps.
            held = set(np.ndindex(game.shape))
        rows = [*_labels(game.row_names, held, (0, -1))]
        above, beneath = ([*_labels(game.column_names, held, (down, 0))] for down in (-1, 1))
        if game.is_hexagonal:
            taken = {label.place for label in rows}
            columns = min(above, beneath, key=lambda end: sum(at in taken for _, at, _ in end))
            # In a notch, a row's name stands past those of the columns.
            in_the_way = {label.place for label in columns if label.place in taken}
            held |= {at for _, at, _ in columns if any(at[0] == row for row, _ in in_the_way)}
            return [*_labels(game.row_names, held, (0, -1)), *columns]
        return [*rows, *beneath, *([*_labels(game.row_names, held, (0, 1)), *above] * all_round)]

    @cached_property
    def places_beyond(self) -> dict[Place, int]:
        """On a grid, the cells beyond the board, with their colours."""
        shift, found = self.game.row_shift, {}
        for (x, y), colour in self.geometry.beyond.items():
            row = round(y / grid_spot((1, 0), shift)[1])
            found[row, round(x - shift * row)] = colour
        return found

    def box(self, margin: float) -> tuple[float, float, float, float]:
        """Left, top, width and height, with `margin` round the outermost points."""
        corners = [corner for outline in self.geometry.outlines.values() for corner in outline]
        parts = [
            *((spot, margin) for spot in (*self.spots.values(), *self.geometry.beyond)),
            *((spot, 0.5) for spot in (*corners, *(spot for _, spot in self.geometry.labels))),
        ]
        left, top = (min(spot[axis] - room for spot, room in parts) for axis in (0, 1))
        right, bottom = (max(spot[axis] + room for spot, room in parts) for axis in (0, 1))
        return *_spot(complex(left, top)), *_spot(complex(right - left, bottom - top))

    def along(self, side: Side) -> list[Place]:
        """A side's places, clockwise."""
        centre, places = sum(self._at.values()) / len(self._at), [*side.places]
        if all(two in self._neighbours[one] for one, two in pairwise(places)):
            arms = pairwise(self._at[place] - centre for place in places)
            is_clockwise = sum((one.conjugate() * two).imag for one, two in arms) >= 0
            return places if is_clockwise else places[::-1]
        middle = sum(self._at[place] - centre for place in side.places) or 1
        return sorted(side.places, key=lambda at: cmath.phase((self._at[at] - centre) / middle))

    def _grid_cell(self, spot: complex) -> outlines.Polygon:
        corners = outlines.HEXAGON if self.game.is_hexagonal else outlines.SQUARE
        return [spot + corner for corner in corners]

    @cached_property
    def _neighbours(self) -> dict[Place, list[Place]]:
        found: dict[Place, list[Place]] = {place: [] for place in self._at}
        for one, two in self.geometry.edges:
            found[one].append(two)
            found[two].append(one)
        return found

    @cached_property
    def _cells(self) -> dict[Place, outlines.Polygon]:
        if given := self.geometry.outlines:
            return {place: [complex(*corner) for corner in given[place]] for place in self._at}
        if self.geometry.has_coordinates:
            return {place: self._grid_cell(spot) for place, spot in self._at.items()}
        cells = {}
        for place, spot in self._at.items():
            longest = max((abs(self._at[at] - spot) for at in self._neighbours[place]), default=1)
            cells[place] = outlines.nearest_cell(spot, self._at.values(), 0.66 * longest)
        return cells

    def _owned_stretches(self) -> Iterator[tuple[str, outlines.Polygon]]:
        if not self.geometry.has_coordinates:
            return
        steps = grid_steps(self.game.row_shift)
        for (row, column), spot in self._at.items():
            around = outlines.stretches(self._grid_cell(spot))
            for (down, across), stretch in zip(steps, around, strict=True):
                beyond = row + down, column + across
                if beyond not in self._at and (owner := self.game.owner_beyond(*beyond)):
                    yield COLOUR_NAMES[owner], stretch

    def _side_lines(self, inks: Sequence[str]) -> Iterator[tuple[str, outlines.Polygon]]:
        sides = self.geometry.sides
        geometry = self.geometry
        if geometry.look != "cells" or not (geometry.has_coordinates or geometry.outlines):
            gap = 0.25 if geometry.has_coordinates else 0.57  # Outwards, and clear of any labels.
            if geometry.look == "holes" and not geometry.regions:
                gap = -0.5
            for ink, side in zip(inks, sides, strict=True):
                yield ink, outlines.beside([self._at[place] for place in self.along(side)], gap)
            return
        for place, cell in self._cells.items():
            if own := [number for number, side in enumerate(sides) if place in side.places]:
                neighbours = (self._cells[near] for near in self._neighbours[place])
                for one, two in outlines.bare_stretches(cell, neighbours):
                    gaps = [self._gap((one + two) / 2, sides[number], place) for number in own]
                    yield inks[own[gaps.index(min(gaps))]], (one, two)

    def _gap(self, spot: complex, side: Side, place: Place) -> float:
        """To the rest of a side. By this, two sides share the rim of the cell where they meet."""
        rest = (self._at[other] for other in side.places if other != place)
        return round(min((abs(other - spot) for other in rest), default=0), 3)


def _labels(names: Sequence[str], held: set[Place], step: Place) -> Iterator[Label]:
    """For each row or column that has a name, a `step` past the last place that it holds."""
    (down, across), ends = step, {}
    for row, column in sorted(held, key=lambda place: down * place[0] + across * place[1]):
        ends[column if down else row] = row, column
    for line, name in enumerate(names):
        if name and line in ends:
            row, column = ends[line]
            yield Label(name, (row + down, column + across), (row, column))


def _spot(at: complex) -> Spot:
    return round(at.real, 3) + 0.0, round(at.imag, 3) + 0.0  # The sum turns -0 into 0.


def _line(corners: Iterable[complex]) -> Line:
    return [*map(_spot, corners)]
