"""Shortest paths on a square grid, for the distance planes of connection games."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel

FAR = 100  # Unreachable. Twice this fits a byte, so a sum cannot wrap.


@allocating_kernel
def spread(distance: np.ndarray, cost: np.ndarray, stride: int) -> None:
    """Lower each distance to that of the cheapest path from where distances start low.

    Both arrays are flat uint8, and hold any number of grids with rows of `stride` cells. Cells
    that cost FAR are walls, and a wall surrounds each grid. Sweeping all the bytes until none
    changes does far more steps than a breadth-first search, but 32 or 64 to an instruction.
    """
    other = distance.copy()
    while _sweep(distance, other, cost, stride) and _sweep(other, distance, cost, stride):
        pass


@kernel
def _sweep(old: np.ndarray, new: np.ndarray, cost: np.ndarray, stride: int) -> bool:
    # Shifted views keep every index non-negative, without which the loop is not vectorized.
    above, left, here = old, old[stride - 1 :], old[stride:]
    right, beneath = old[stride + 1 :], old[2 * stride :]
    target, step = new[stride:], cost[stride:]
    changed = np.uint8(0)
    for i in range(len(beneath)):
        nearest = min(min(above[i], beneath[i]), min(left[i], right[i]))
        best = min(here[i], np.uint8(nearest + step[i]))
        changed = np.uint8(changed | (best ^ here[i]))
        target[i] = best
    return bool(changed)


_NEARNESS = np.array([round(255 * 2 / (2 + d)) * (d < FAR) for d in range(256)], np.uint8)


@inline_kernel
def nearness(distance: int) -> np.uint8:
    """A distance as a plane's value: 2 / (2 + distance), and 0 for FAR."""
    return _NEARNESS[np.uint8(distance)]
