"""Laying a graph into a square grid, so that a 3x3 convolution sees neighbours as neighbours.

Points are numbers here. The result is the same on every machine, since a bot depends on it.
"""

import math
from collections.abc import Iterator
from itertools import permutations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from gonnect.compiled import allocating_kernel, inline_kernel
from gonnect.games.files.design import MOST_WIDTH
from gonnect.games.geometry import grid_steps
from gonnect.randomness import below

_STEPS_PER_POINT = 30_000
_HEAT = 60
_CUT_COST = 8  # To cut one edge in eight is as bad as to add a grid cell for each point.


def laid_out(spots: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """int (points, 2): rows and columns, from float (points, 2) and int (edges, 2)."""
    count = len(spots)
    exact = [p for p in _on_lattices(spots, edges) if (p.max() + 1) ** 2 <= 3 * count]
    if exact := [places for places in exact if places.max() < MOST_WIDTH]:
        return min(exact, key=lambda places: (places.max(), not row_shift_of(places, edges)))
    widths = {math.isqrt(count * tenths // 10 - 1) + 1 for tenths in (11, 13, 16, 19)}
    return min(
        (_annealed(spots, edges, width) for width in sorted(widths)),
        key=lambda p: (p.max() + 1) ** 2 / count + _CUT_COST * is_cut(p, edges).mean(),
    )


def is_cut(places: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return abs(places[edges[:, 0]] - places[edges[:, 1]]).max(1) > 1


def row_shift_of(places: np.ndarray, edges: np.ndarray) -> float:
    """±0.5 if the edges are just those of a lattice of hexagons, and else 0."""
    held = {(row, column) for row, column in places.tolist()}
    pairs = {frozenset(map(tuple, ends)) for ends in places[edges].tolist()}
    for shift in 0.5, -0.5:
        steps = grid_steps(shift)
        around = (((r, c), (r + down, c + across)) for r, c in held for down, across in steps)
        if pairs == {frozenset(pair) for pair in around if pair[1] in held}:
            return shift
    return 0.0


def _on_lattices(spots: np.ndarray, edges: np.ndarray) -> Iterator[np.ndarray]:
    """Layouts that cut no edge, with two edges of a central point as the grid's two steps."""
    degrees, away = np.bincount(edges.ravel()), np.hypot(*(spots - spots.mean(0)).T)
    centre = np.lexsort((np.round(away / away.max(), 6), -degrees))[0]
    graph = coo_array((np.ones(len(edges)), edges.T), (len(spots),) * 2).tocsr()
    order, parents = breadth_first_order(graph, centre, directed=False)
    arms = spots[edges[(edges == centre).any(1)].sum(1) - centre] - spots[centre]
    for basis in map(np.array, permutations(arms, 2)):
        if np.linalg.cond(basis) > 20:
            continue
        exact, places = spots @ np.linalg.inv(basis), np.zeros(spots.shape, int)
        for point in order[1:]:  # Edge by edge, so that a rough drawing's errors do not add up.
            places[point] = places[parents[point]] + np.rint(exact[point] - exact[parents[point]])
        if not is_cut(places, edges).any() and len(np.unique(places, axis=0)) == len(places):
            yield places - places.min(0)


def _annealed(spots: np.ndarray, edges: np.ndarray, width: int) -> np.ndarray:
    places = np.empty(spots.shape, np.int64)
    for row, points in enumerate(np.array_split(np.lexsort(spots.T), width)):
        for column, point in enumerate(points[np.argsort(spots[points, 0], kind="stable")]):
            places[point] = row, column + (width - len(points)) // 2
    arcs = np.unique(np.concatenate([edges, edges[:, ::-1]]), axis=0)
    firsts = np.searchsorted(arcs[:, 0], np.arange(len(spots) + 1))
    _anneal(places, arcs[:, 1].copy(), firsts, width, _STEPS_PER_POINT * len(spots))
    return places - places.min(0)


@inline_kernel
def _strain(places: np.ndarray, near: np.ndarray, firsts: np.ndarray, point: int) -> int:
    """Of a point's edges. A cut one costs more the longer it is, which keeps the board unfolded."""
    total = 0
    for arc in range(firsts[point], firsts[point + 1]):
        down, across = (
            places[point, 0] - places[near[arc], 0],
            places[point, 1] - places[near[arc], 1],
        )
        length = down * down + across * across
        total += length + 10 * (length > 2)
    return total


@allocating_kernel
def _anneal(
    places: np.ndarray, near: np.ndarray, firsts: np.ndarray, width: int, steps: int
) -> None:
    """Each step offers a point a place beside a neighbour, in exchange for whoever is there."""
    held, rng = np.full((width, width), -1), np.zeros(1, np.uint64)
    for point in range(len(places)):
        held[places[point, 0], places[point, 1]] = point
    for step in range(steps):
        point = below(rng, len(places))
        friend = near[firsts[point] + below(rng, firsts[point + 1] - firsts[point])]
        row, column = places[friend, 0] + below(rng, 3) - 1, places[friend, 1] + below(rng, 3) - 1
        if not (0 <= row < width and 0 <= column < width):
            continue
        old_row, old_column, rival = places[point, 0], places[point, 1], held[row, column]
        second = point if rival < 0 else rival  # A point that moves alone is counted twice.
        before = _strain(places, near, firsts, point) + _strain(places, near, firsts, second)
        places[second, 0], places[second, 1] = old_row, old_column
        places[point, 0], places[point, 1] = row, column
        after = _strain(places, near, firsts, point) + _strain(places, near, firsts, second)
        allowance = below(rng, 1 + below(rng, 1 + _HEAT * (steps - step) // steps))
        if after - before <= allowance * (1 + (rival < 0)):
            held[old_row, old_column], held[row, column] = rival, point
        else:
            places[second, 0], places[second, 1] = row, column
            places[point, 0], places[point, 1] = old_row, old_column
