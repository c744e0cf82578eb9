"""Shortest paths on a grid, for the distance planes of connection games."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel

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


_NEARNESS = np.array([round(255 * 2 / (2 + d)) * (d < FAR) for d in range(256)], np.uint8)


@inline_kernel
def nearness(distance: int) -> np.uint8:
    """A distance as a plane's value: 2 / (2 + distance), and 0 for FAR."""
    return _NEARNESS[np.uint8(distance)]
