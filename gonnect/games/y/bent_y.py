"""Bent Y: Y on a triangle that is bent outwards, so that the centre matters less."""

import cmath
import math
from itertools import combinations

import numpy as np

from gonnect.games.geometry import Spot, grid_steps
from gonnect.games.kit import Graph
from gonnect.games.kit.boards import RingCell, from_rings, ring_cells, ring_edges, ring_name
from gonnect.games.y.y import Y

_ALONG = np.array([(1, 0), (0, -1), (-1, 1)])  # In the grid, each side's step, clockwise.


class BentY(Y):
    """A flat triangle, with rings around it that lie in the grid as three flaps."""

    name = "bent-y"
    title = "Bent Y"
    sizes = range(3, 16, 2)
    standard_size = 9
    small_size = 7
    landmarks = ("seam",)

    def board(self) -> Graph:
        flat = (self.size - 1) // 2  # The steps along a side of the flat triangle.
        rings = [*range(2 * flat, flat, -1), *range(flat, -1, -3)]
        corners = np.array([(flat, 2 * flat), (2 * flat, 2 * flat), (2 * flat, flat)])
        names, places = {}, {}
        for depth, ring in enumerate(rings):
            for cell in ring_cells(3, ring):
                _, side, offset = cell
                along, before = _ALONG[side], _ALONG[side - 1]
                out = (
                    (ring - flat) * before if ring > flat else (flat - ring) // 3 * (along - before)
                )
                names[cell] = ring_name(depth, cell)
                row, column = (corners[side] + out + offset * along).tolist()
                places[cell] = row, column
        inner = combinations((cell for cell in places if cell[0] <= flat), 2)
        edges = [(a, b) for a, b in inner if tuple(np.subtract(places[a], places[b])) in _STEPS]
        edges += [edge for ring in rings[:flat] for edge in ring_edges(3, ring)]
        spots = _stretched([*places], edges)
        naming = "a point is its ring's letter, from the outside in, and its number from the top"
        return from_rings(3, {c: (names[c], places[c], spots[c]) for c in places}, edges, naming)


_STEPS = grid_steps(0.5)


def _stretched(
    cells: list[RingCell], edges: list[tuple[RingCell, RingCell]]
) -> dict[RingCell, Spot]:
    """The rim lies on three arcs, and every other point at the mean of its neighbours."""
    outermost, touches = max(cells)[0], np.zeros((len(cells), len(cells)))
    for one, two in edges:
        touches[cells.index(one), cells.index(two)] = touches[
            cells.index(two), cells.index(one)
        ] = 1
    equations, pinned = np.diag(touches.sum(1)) - touches, np.zeros(len(cells), complex)
    corners = [cmath.rect(1, math.tau * (side / 3 - 1 / 4)) for side in range(3)]
    for index, (ring, side, offset) in enumerate(cells):
        if ring == outermost:
            centre, turn = corners[side - 1], cmath.rect(1, math.tau / 6 * offset / ring)
            equations[index] = np.arange(len(cells)) == index
            pinned[index] = centre + (corners[side] - centre) * turn
    spots = np.linalg.solve(equations, pinned)
    spots /= abs(spots[:, None] - spots)[touches > 0].min()
    return {cell: (spot.real, spot.imag) for cell, spot in zip(cells, spots.tolist(), strict=True)}
