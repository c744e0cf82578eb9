"""The usual boards. Their sides are numbered clockwise."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from string import ascii_uppercase

import numpy as np

from gonnect.games.contract import BLACK, WHITE
from gonnect.games.geometry import Geometry, Place, Spot, grid_geometry, grid_steps, places_of
from gonnect.games.kit.goals import Goal
from gonnect.games.kit.graph import Graph

RingCell = tuple[int, int, int]
"""A ring's steps on each side, a side, and an offset along it. Offset 0 is a corner."""

TOP, RIGHT, BOTTOM, LEFT = range(4)
OPPOSITE_OWNERS = BLACK, WHITE, BLACK, WHITE
OPPOSITE_SIDES = Goal("sides", black=[{TOP, BOTTOM}], white=[{LEFT, RIGHT}])
"""Hex's goal, on a board with those four sides and owners."""


def grid(
    on_board: np.ndarray, row_shift: float, margin: int = 0, *, upwards: bool = False
) -> Graph:
    """A1 is at the top left, or the bottom if rows count `upwards`. The `margin` has no names."""
    width, blanks = len(on_board), [""] * margin
    inner = range(width - 2 * margin)
    columns = [*blanks, *(ascii_uppercase[column] for column in inner), *blanks]
    rows = [*blanks, *(str(row + 1) for row in inner), *blanks][:: -1 if upwards else 1]
    names = {(row, column): columns[column] + rows[row] for row, column in places_of(on_board)}
    geometry = grid_geometry(on_board, row_shift)
    naming = f"the columns are {' '.join(columns).strip()} and the rows 1 to {len(inner)}"
    graph = Graph(width, names, geometry, row_shift=row_shift, columns=columns, rows=rows)
    return replace(graph, naming=naming) if margin else graph


def four_sides(on_board: np.ndarray) -> list[list[Place]]:
    rows, columns = np.indices(on_board.shape)
    last = len(on_board) - 1
    lines = rows == 0, columns == last, rows == last, columns == 0
    return [places_of(on_board & line) for line in lines]


def square(size: int, *, diagonals: bool = False, upwards: bool = False) -> Graph:
    """A point has four neighbours, or eight with `diagonals`. The sides are owned as in Hex."""
    on_board = np.ones((size, size), bool)
    board = grid(on_board, 0, upwards=upwards).with_sides(four_sides(on_board), OPPOSITE_OWNERS)
    slants = (((r, c), (r + 1, c + step)) for r, c in board.names for step in (-1, 1) if diagonals)
    return board.drawn(edges=[*board.geometry.edges, *(s for s in slants if s[1] in board.names)])


def rhombus(size: int) -> Graph:
    """Hex's board."""
    on_board = np.ones((size, size), bool)
    return grid(on_board, 0.5).with_sides(four_sides(on_board), OPPOSITE_OWNERS)


def triangle(size: int) -> Graph:
    """Y's board. Its sides are the top, the right and the left."""
    rows, columns = np.indices((size, size))
    on_board = rows + columns < size
    lines = rows == 0, rows + columns == size - 1, columns == 0
    return grid(on_board, 0.5).with_sides([places_of(on_board & line) for line in lines])


def heights(size: int) -> np.ndarray:
    """(6, rows, columns): how far each place of a hexagon's grid lies towards each side."""
    down, across = np.indices((2 * size - 1,) * 2) - (size - 1)
    return np.array([-down, across - down, across, down, down - across, -across])


def hexagon(size: int) -> Graph:
    """With `size` cells along each of six sides, of which the top is the first."""
    towards = heights(size)
    on_board = towards.max(0) < size
    sides = [places_of(on_board & (height == size - 1)) for height in towards]
    return grid(on_board, -0.5).with_sides(sides)


def rim(size: int) -> list[Place]:
    """A hexagon's outermost cells, clockwise from its left corner."""
    (row, column), cells = (size - 1, 0), []
    for down, across in np.roll(grid_steps(-0.5), 1, 0).tolist():
        for _ in range(size - 1):
            cells.append((row, column))
            row, column = row + down, column + across
    return cells


def ring_cells(sides: int, ring: int) -> list[RingCell]:
    """Clockwise from the first corner. Ring 0 is one cell."""
    return [(ring, side, offset) for side in range(sides) for offset in range(ring)] or [(0, 0, 0)]


def ring_name(depth: int, cell: RingCell) -> str:
    """A letter for the ring's depth, from the outside in, and a number from the first corner."""
    ring, side, offset = cell
    return f"{ascii_uppercase[depth]}{1 + ring * side + offset}"


def ring_side(sides: int, ring: int, side: int) -> list[RingCell]:
    """With the corners at both of its ends."""
    return [_wrapped(sides, ring, side, offset) for offset in range(ring + 1)]


def ring_edges(sides: int, ring: int) -> Iterator[tuple[RingCell, RingCell]]:
    """Those along a ring, and those from it to the ring within."""
    for cell in ring_cells(sides, ring):
        _, side, offset = cell
        yield cell, _wrapped(sides, ring, side, offset + 1)
        for inner in range(max(offset - 1, 0), offset + 1):
            yield cell, _wrapped(sides, ring - 1, side, inner)


def _wrapped(sides: int, ring: int, side: int, offset: int) -> RingCell:
    return (ring, (side + offset // ring) % sides, offset % ring) if ring else (0, 0, 0)


def from_rings(
    sides: int,
    cells: Mapping[RingCell, tuple[str, Place, Spot]],
    edges: list[tuple[RingCell, RingCell]],
    naming: str,
) -> Graph:
    """From each cell's name, place and spot. The landmark `seam` is where the grid cuts an edge."""
    place = {cell: found[1] for cell, found in cells.items()}
    pairs = [(place[one], place[two]) for one, two in edges if one in cells and two in cells]
    cut = [pair for pair in pairs if tuple(np.subtract(*pair)) not in grid_steps(0.5)]
    in_order = sorted(cells.values(), key=lambda found: found[1])
    graph = Graph(
        width=int(np.max([*place.values()])) + 1,
        names={at: name for name, at, _ in in_order},
        geometry=Geometry({at: spot for _, at, spot in in_order}, pairs, "lines", False),
        landmarks={"seam": {at for pair in cut for at in pair}},
        naming=naming,
    )
    outermost = max(cells)[0]
    rims = [[place[cell] for cell in ring_side(sides, outermost, side)] for side in range(sides)]
    return graph.with_sides(rims)


def pentagon(rings: range, name: Callable[[RingCell], str], naming: str) -> Graph:
    """Five wedges of a hexagon's six. Without ring 0, all the cells of ring 1 touch."""
    corners = [cmath.rect(1, math.tau * (side / 5 - 1 / 4)) for side in range(6)]
    steps = np.tile(grid_steps(0.5), (2, 1))
    cells = {}
    for cell in (cell for ring in rings for cell in ring_cells(5, ring)):
        ring, side, offset = cell
        row, column = (rings[-1] + ring * steps[side] + offset * steps[side + 2]).tolist()
        spot = (ring - offset) * corners[side] + offset * corners[side + 1]
        cells[cell] = name(cell), (row, column), (spot.real, spot.imag)
    edges = [edge for ring in rings if ring for edge in ring_edges(5, ring)]
    if 0 not in rings:
        edges += [(a, b) for a, b in combinations(ring_cells(5, 1), 2) if b[1] - a[1] in (2, 3)]
    return replace(from_rings(5, cells, edges, naming), width=2 * rings[-1] + 1)
