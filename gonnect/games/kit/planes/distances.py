"""Shortest paths on a grid, and the steps from distances to planes."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import ON

FAR = 100  # Unreachable. Twice this fits a byte, so a sum cannot wrap.


@allocating_kernel
def spread(distance: np.ndarray, cost: np.ndarray, stride: int, slant: int) -> None:
    """Lower each distance to that of the cheapest path from where distances start low.

    Both arrays are flat uint8, and hold any number of grids with rows of `stride` cells. Hexagonal
    cells have a second neighbour beneath, `slant` cells on; for square ones that is `stride` too.
    Cells that cost FAR are walls, and a wall surrounds each grid. Sweeping all the bytes until none
    changes does far more steps than a breadth-first search, but 32 or 64 to an instruction.
    """
    other = distance.copy()
    while _sweep(distance, other, cost, stride, slant):
        if not _sweep(other, distance, cost, stride, slant):
            return


@kernel
def _sweep(old: np.ndarray, new: np.ndarray, cost: np.ndarray, stride: int, slant: int) -> bool:
    # Shifted views keep every index non-negative, without which the loop is not vectorized.
    at = max(stride, slant)
    left, here, right = old[at - 1 :], old[at:], old[at + 1 :]
    above, beneath = old[at - stride :], old[at + stride :]
    over, under = old[at - slant :], old[at + slant :]
    target, step = new[at:], cost[at:]
    changed = np.uint8(0)
    for i in range(len(old) - 2 * at):
        nearest = min(min(above[i], beneath[i]), min(left[i], right[i]))
        nearest = min(nearest, min(over[i], under[i]))
        best = min(here[i], np.uint8(nearest + step[i]))
        changed = np.uint8(changed | (best ^ here[i]))
        target[i] = best
    return bool(changed)


@kernel
def sort_pair(low: np.ndarray, high: np.ndarray) -> None:
    for cell in range(len(low)):
        low[cell], high[cell] = min(low[cell], high[cell]), max(low[cell], high[cell])


@kernel
def add_branch(distance: np.ndarray, cost: np.ndarray, path: np.ndarray) -> None:
    """The point's own stone is part of every branch, and counts once."""
    for cell in range(len(path)):
        path[cell] = min(np.uint8(path[cell] + distance[cell] - cost[cell]), np.uint8(FAR))


@kernel
def write_route(path: np.ndarray, route: np.ndarray) -> int:
    """Mark where a plane of paths is at its best, and return that value."""
    best = np.uint8(0)
    for point in range(len(path)):
        best = max(best, path[point])
    for point in range(len(path)):
        route[point] = ON * ((path[point] == best) & (best > 0))
    return wide(best)


_NEARNESS = np.array([round(255 * 2 / (2 + d)) * (d < FAR) for d in range(256)], np.uint8)


@inline_kernel
def nearness(distance: int) -> np.uint8:
    """A distance as a plane's value: 2 / (2 + distance), and 0 for FAR."""
    return _NEARNESS[np.uint8(distance)]
