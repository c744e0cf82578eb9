"""Shortest paths on a grid, and the steps from distances to planes.

Distances and costs are by point, in the rows of `vectors.new_rows`, and FAR beyond the last point.
"""

from typing import Any

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import ON
from gonnect.games.kit.planes.vectors import (
    LANES,
    divided,
    is_any,
    least,
    load,
    most,
    new_rows,
    repeated,
    store,
)

FAR = 100  # Unreachable. Twice this fits a byte, so a sum cannot wrap.


@allocating_kernel
def spread(distance: np.ndarray, cost: np.ndarray, width: int, slant: int) -> None:
    """Lower each distance to that of the cheapest path from where distances start low.

    Each row of `cost` serves an equal run of the rows of `distance`. Hexagonal cells have a second
    neighbour beneath, in the column `slant` from theirs; for square ones that is 0. Sweeping all
    points until none changes does far more steps than a breadth-first search, but 32 at a time.
    """
    run = len(distance) // len(cost)
    _settle(distance, cost, new_rows(2 * run + 3, width, FAR), width, slant)


@kernel
def _settle(
    distance: np.ndarray, cost: np.ndarray, rows: np.ndarray, width: int, slant: int
) -> None:
    """`rows` has room for a wall, a run of distances twice, and the left and right borders."""
    run, borders = len(distance) // len(cost), rows[-2:]
    old, new = rows[1 : 1 + run], rows[1 + run : -2]
    for at in range(0, borders.size, LANES):
        store(borders, at, repeated(0))
    for row in range(width):
        borders[0, np.uint32(row * width)] = borders[1, np.uint32(row * width + width - 1)] = FAR
    for kind in range(len(cost)):
        for at in range(0, old.size, LANES):
            store(old, at, load(distance[kind * run], at))
        while _sweep(old, new, cost[kind], borders, width, slant):
            old, new = new, old
        for at in range(0, old.size, LANES):
            store(distance[kind * run], at, load(old, at))


@inline_kernel
def _sweep(
    old: np.ndarray, new: np.ndarray, cost: np.ndarray, borders: np.ndarray, width: int, slant: int
) -> bool:
    changes, diagonal = repeated(0), 1 + slant * width
    for first in range(0, width * width, LANES):
        step, no_left, no_right = (
            load(cost, first),
            load(borders[0], first),
            load(borders[1], first),
        )
        at = first
        while at < old.size:  # LLVM would unroll a `for`, which costs more than these few turns.
            left, here, right = load(old, at - 1), load(old, at), load(old, at + 1)
            if slant:
                left = least(left, load(old, at - diagonal))
                right = least(right, load(old, at + diagonal))
            beside = least(most(left, no_left), most(right, no_right))
            nearest = least(beside, least(load(old, at - width), load(old, at + width)))
            best = least(here, nearest + step)
            changes |= best ^ here
            store(new, at, best)
            at += len(cost)
    return is_any(changes)


@inline_kernel
def step_cost(is_own: Any, is_free: Any) -> Any:
    """Of vectors: 0 for a side's own stone, 1 where it could have one, and else FAR."""
    return is_free & 1 | ((is_own | is_free) == 0) & FAR


@inline_kernel
def rank(nearest: tuple[Any, Any, Any], distance: Any) -> tuple[Any, Any, Any]:
    """The three least of these four vectors, in order, as the first three are."""
    first, second, third = nearest
    return (
        least(first, distance),
        least(second, most(first, distance)),
        least(third, most(second, distance)),
    )


@inline_kernel
def with_branch(path: Any, distance: Any, cost: Any) -> Any:
    """Of vectors. The point's own stone is part of every branch, and counts once."""
    return least(path + distance - cost, FAR)


@inline_kernel
def nearness(distance: Any) -> Any:
    """A vector of distances as a plane's values: 2 / (2 + distance), and 0 for FAR."""
    return divided(2 * ON, distance + 2) & ((distance == FAR) ^ ON)


@kernel
def write_route(path: np.ndarray, route: np.ndarray) -> int:
    """Mark where a plane of paths is at its best, and return that value."""
    best = np.uint8(0)
    for point in range(len(path)):
        best = max(best, path[point])
    for point in range(len(path)):
        route[point] = ON * ((path[point] == best) & (best > 0))
    return wide(best)
