"""Gonnect's planes about the ways across the board. docs/bot-file.md defines each.

*Distances* count the stones that a side needs. *Tolls* also weigh how hard each will be to place,
and let a path go through enemy groups, at a price. Arrays of two rows are by side, mover first.
Distances come in eights: by side, then top, bottom, left and right.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, other
from gonnect.games.kit.planes.distances import FAR, nearness, spread, step_cost, with_branch
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.planes.vectors import LANES, load, new_rows, store, write

# Tolls are in quarters of a stone.
OPEN_TOLL, SIDE_TOLL, CORNER_TOLL = 4, 3, 2
ENEMY_TOLL, LIBERTY_TOLL = 8, 4
CAUGHT_ENEMY_TOLL, CAUGHT_FRIEND_TOLL = 3, 6
_PATH_FADING, _ROUTE_FADING = 3, 5


@allocating_kernel
def observe_distances(size: int, colours: np.ndarray, own: int, planes: np.ndarray) -> None:
    """Write 8 planes of distances to an edge, 4 of paths, 2 of routes and 2 of races."""
    rows = new_rows(10, size, FAR)
    cost, distance = rows[:2], rows[2:]
    _count_stones(colours, own, cost)
    _start_at_edges(size, cost, distance)
    spread(distance, cost, size, 0)
    _write_distances(cost, distance, planes)
    _write_routes(planes[8:], ON)


@allocating_kernel
def observe_tolls(
    size: int, stones: np.ndarray, liberties: np.ndarray, caught: np.ndarray, planes: np.ndarray
) -> None:
    """Write 4 planes of paths, 2 of routes and 2 of races."""
    rows = new_rows(10, size, FAR)
    cost, total = rows[:2], rows[2:]
    _count_tolls(stones, liberties, caught, np.zeros((size + 2, size + 2), np.int8), cost)
    _start_at_edges(size, cost, total)
    spread(total, cost, size, 0)
    _write_tolls(cost, total, planes)
    _write_routes(planes, _ROUTE_FADING)


@kernel
def _count_stones(colours: np.ndarray, own: int, cost: np.ndarray) -> None:
    for at in range(0, len(colours), LANES):
        found = load(colours, at)
        store(cost[0], at, step_cost(found == own, found == EMPTY))
        store(cost[1], at, step_cost(found == other(own), found == EMPTY))


@kernel
def _count_tolls(
    stones: np.ndarray,
    liberties: np.ndarray,
    caught: np.ndarray,
    owners: np.ndarray,
    cost: np.ndarray,
) -> None:
    size = len(owners) - 2
    for row in range(size):
        mine, theirs = stones[0, row * size :], stones[1, row * size :]
        for column in range(size):
            owners[row + 1, column + 1] = np.int8(mine[column] >> 7) - np.int8(theirs[column] >> 7)
    for row in range(size):
        above, level, beneath = owners[row], owners[row + 1], owners[row + 2]
        for left in range(size):
            point, middle, right = np.uint16(row * size + left), left + 1, left + 2
            support = SIDE_TOLL * (above[middle] + level[left] + level[right] + beneath[middle])
            support += CORNER_TOLL * (above[left] + above[right] + beneath[left] + beneath[right])
            enemy = ENEMY_TOLL
            for less_one in range(4):
                enemy += LIBERTY_TOLL * (less_one + 1) * (liberties[less_one, point] >> 7)
            enemy, friend = (CAUGHT_ENEMY_TOLL, CAUGHT_FRIEND_TOLL) if caught[point] else (enemy, 0)
            for side in range(2):
                owner = (1 - 2 * side) * level[middle]
                empty = max(1, OPEN_TOLL - (1 - 2 * side) * support)
                cost[side, point] = (
                    empty * (owner == 0) + friend * (owner > 0) + enemy * (owner < 0)
                )


@kernel
def _start_at_edges(size: int, cost: np.ndarray, distance: np.ndarray) -> None:
    """A way to an edge includes both of its ends."""
    for side in range(2):
        for i in range(size):
            ends = i, size * (size - 1) + i, size * i, size * i + size - 1
            for edge in range(4):
                point = np.uint32(ends[edge])
                distance[4 * side + edge, point] = cost[side, point]


@kernel
def _write_distances(cost: np.ndarray, distance: np.ndarray, planes: np.ndarray) -> None:
    for axis in range(4):
        for at in range(0, planes.shape[1], LANES):
            near, far = load(distance[2 * axis], at), load(distance[2 * axis + 1], at)
            write(planes[2 * axis], at, nearness(near))
            write(planes[2 * axis + 1], at, nearness(far))
            path = with_branch(near, far, load(cost[axis // 2], at))
            write(planes[8 + axis], at, nearness(path))


@kernel
def _write_tolls(cost: np.ndarray, total: np.ndarray, planes: np.ndarray) -> None:
    for axis in range(4):
        step, near, far, plane = cost[axis // 2], total[2 * axis], total[2 * axis + 1], planes[axis]
        for point in range(len(plane)):
            toll = np.int32(near[point]) + np.int32(far[point]) - np.int32(step[point])
            plane[point] = max(0, ON - _PATH_FADING * toll)


@kernel
def _write_routes(planes: np.ndarray, fading: int) -> None:
    """From the four paths, each side's best: where it runs, and everywhere how good it is."""
    longest = np.uint8(ON // fading)  # It divides evenly.
    for side in range(2):
        down, across = planes[2 * side], planes[2 * side + 1]
        route, best = planes[4 + side], np.uint8(0)
        for point in range(len(route)):
            route[point] = max(down[point], across[point])
            best = max(best, route[point])
        for point in range(len(route)):
            shortfall = min(np.uint8(best - route[point]), longest)
            route[point] = (ON - fading * shortfall) * (route[point] > 0)
        fill(planes[6 + side], wide(best))
