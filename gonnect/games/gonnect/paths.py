"""Gonnect's planes about the ways across the board. docs/bot-file.md defines each.

*Distances* count the stones that a side needs. *Tolls* also weigh how hard each will be to place,
and let a path go through enemy groups, at a price. Arrays of two rows are by side, mover first.
Grids have a wall around them, and come in eights: by side, then top, bottom, left and right.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel
from gonnect.games.contract import ON
from gonnect.games.kit.planes.distances import FAR, nearness, spread

# Tolls are in quarters of a stone.
OPEN_TOLL, SIDE_TOLL, CORNER_TOLL = 4, 3, 2
ENEMY_TOLL, LIBERTY_TOLL = 8, 4
CAUGHT_ENEMY_TOLL, CAUGHT_FRIEND_TOLL = 3, 6
_PATH_FADING, _ROUTE_FADING = 3, 5


@allocating_kernel
def observe_distances(size: int, stones: np.ndarray, planes: np.ndarray) -> None:
    """Write 8 planes of distances to an edge, 4 of paths, 2 of routes and 2 of races."""
    cost = np.full((8, size + 2, size + 1), FAR, np.uint8)
    _count_stones(stones, cost)
    _write_distances(cost, _from_edges(cost), planes)
    _write_routes(planes[8:], ON)


@allocating_kernel
def observe_tolls(
    size: int, stones: np.ndarray, liberties: np.ndarray, caught: np.ndarray, planes: np.ndarray
) -> None:
    """Write 4 planes of paths, 2 of routes and 2 of races."""
    cost = np.full((8, size + 2, size + 1), FAR, np.uint8)
    _count_tolls(stones, liberties, caught, np.zeros((size + 2, size + 2), np.int8), cost)
    _write_tolls(cost, _from_edges(cost), planes)
    _write_routes(planes, _ROUTE_FADING)


@kernel
def _count_stones(stones: np.ndarray, cost: np.ndarray) -> None:
    size = cost.shape[2] - 1
    for side in range(2):
        for row in range(size):
            mine, theirs = stones[side, row * size :], stones[1 - side, row * size :]
            for column in range(size):
                step = FAR * (theirs[column] >> 7) | (1 ^ mine[column] >> 7 ^ theirs[column] >> 7)
                for edge in range(4):
                    cost[4 * side + edge, row + 1, column] = step


@kernel
def _count_tolls(
    stones: np.ndarray,
    liberties: np.ndarray,
    caught: np.ndarray,
    owners: np.ndarray,
    cost: np.ndarray,
) -> None:
    size = cost.shape[2] - 1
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
                toll = empty * (owner == 0) + friend * (owner > 0) + enemy * (owner < 0)
                for edge in range(4):
                    cost[4 * side + edge, row + 1, left] = toll


@allocating_kernel
def _from_edges(cost: np.ndarray) -> np.ndarray:
    """The cheapest way from each point to each grid's edge, both ends included."""
    size, total = cost.shape[2] - 1, np.full_like(cost, FAR)
    for top in (0, 4):
        for i in range(size):
            total[top, 1, i] = cost[top, 1, i]
            total[top + 1, size, i] = cost[top, size, i]
            total[top + 2, i + 1, 0] = cost[top, i + 1, 0]
            total[top + 3, i + 1, size - 1] = cost[top, i + 1, size - 1]
    spread(total.reshape(-1), cost.reshape(-1), size + 1, size + 1)
    return total


@kernel
def _write_distances(cost: np.ndarray, distance: np.ndarray, planes: np.ndarray) -> None:
    size = cost.shape[2] - 1
    for axis in range(4):
        for row in range(size):
            step = cost[2 * axis, row + 1]
            near, far = distance[2 * axis, row + 1], distance[2 * axis + 1, row + 1]
            near_plane = planes[2 * axis, row * size :]
            far_plane = planes[2 * axis + 1, row * size :]
            for column in range(size):
                near_plane[column] = nearness(near[column])
                far_plane[column] = nearness(far[column])
            path_plane = planes[8 + axis, row * size :]
            for column in range(size):
                path_plane[column] = nearness(near[column] + far[column] - step[column])


@kernel
def _write_tolls(cost: np.ndarray, total: np.ndarray, planes: np.ndarray) -> None:
    size = cost.shape[2] - 1
    for axis in range(4):
        for row in range(size):
            step, plane = cost[2 * axis, row + 1], planes[axis, row * size :]
            near, far = total[2 * axis, row + 1], total[2 * axis + 1, row + 1]
            for column in range(size):
                toll = np.int32(near[column]) + np.int32(far[column]) - np.int32(step[column])
                plane[column] = max(0, ON - _PATH_FADING * toll)


@kernel
def _write_routes(planes: np.ndarray, fading: int) -> None:
    """From the four paths, each side's best: where it runs, and everywhere how good it is."""
    for side in range(2):
        down, across = planes[2 * side], planes[2 * side + 1]
        route, best = planes[4 + side], np.uint8(0)
        for point in range(len(route)):
            route[point] = max(down[point], across[point])
            best = max(best, route[point])
        for point in range(len(route)):
            shortfall = np.int32(best) - np.int32(route[point])
            route[point] = max(0, ON - fading * shortfall) * (route[point] > 0)
        planes[6 + side] = best
