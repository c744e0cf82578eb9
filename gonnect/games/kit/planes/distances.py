"""Shortest paths on a grid or a graph, for the distance planes of connection games."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.kit.state import degree, neighbour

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


@allocating_kernel
def walk(state: np.ndarray, distance: np.ndarray, cost: np.ndarray, bars: np.ndarray) -> None:
    """As `spread`, on a state's graph and for costs of 0, 1 or FAR. The arrays are by point.

    Bit i of a point's `bars` shuts the way to its neighbour i. Free points join the queue at its
    front and others at its back, so a point's first distance is its least.
    """
    queue = np.empty(2 * len(cost), np.int16)
    front = back = len(cost)
    for point in range(len(cost)):
        if distance[point] == 0:
            front -= 1
            queue[front] = point
        elif distance[point] < FAR:
            queue[back] = point
            back += 1
    while front < back:
        point = wide(queue[np.uint32(front)])
        front += 1
        so_far, barred = distance[np.uint32(point)], bars[np.uint32(point)]
        for index in range(degree(state, point)):
            near = np.uint32(neighbour(state, point, index))
            if (distance[near] == FAR) & (cost[near] < FAR) & (barred >> index & 1 == 0):
                distance[near] = min(so_far + cost[near], FAR - 1)
                if cost[near]:
                    queue[np.uint32(back)] = near
                    back += 1
                else:
                    front -= 1
                    queue[np.uint32(front)] = near


_NEARNESS = np.array([round(255 * 2 / (2 + d)) * (d < FAR) for d in range(256)], np.uint8)


@inline_kernel
def nearness(distance: int) -> np.uint8:
    """A distance as a plane's value: 2 / (2 + distance), and 0 for FAR."""
    return _NEARNESS[np.uint8(distance)]
