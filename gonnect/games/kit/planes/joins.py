"""Planes of the stones that it takes to join one group to another, which a score may reward."""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel
from gonnect.games.contract import EMPTY
from gonnect.games.kit.planes.distances import FAR, nearness, rank, with_branch, write_route
from gonnect.games.kit.planes.lanes import new_lanes, read_lane, walk
from gonnect.games.kit.planes.vectors import LANES, load, new_rows, repeated, write
from gonnect.games.kit.state import WIDTH, colour_at

JOIN_FACTS = "groups_nearest", "groups_second", "groups_third", "groups_path", "groups_route"
_RANKS = 3


@allocating_kernel
def observe_joins(state: np.ndarray, planes: np.ndarray, colour: int, groups: np.ndarray) -> None:
    """`groups` holds a stone of each group that counts."""
    rows = new_rows(1 + len(groups), state[WIDTH], FAR)
    cost, distance = rows[0], rows[1:]
    for point in range(planes.shape[1]):
        found = colour_at(state, point)
        cost[point] = 0 if found == colour else 1 if found == EMPTY else FAR
    for first in range(0, len(groups), LANES):
        lanes, stones = new_lanes(state), groups[first : first + LANES]
        for lane in range(len(stones)):
            lanes[stones[lane], lane] = 0
        walk(state, lanes, cost, state[:0])
        for lane in range(len(stones)):
            read_lane(lanes, lane, distance[first + lane])
    _write_joins(cost, distance, planes)


@kernel
def _write_joins(cost: np.ndarray, distance: np.ndarray, planes: np.ndarray) -> None:
    for at in range(0, planes.shape[1], LANES):
        nearest = repeated(FAR), repeated(FAR), repeated(FAR)
        for row in range(len(distance)):
            nearest = rank(nearest, load(distance[row], at))
        for row in range(_RANKS):
            write(planes[row], at, nearness(nearest[row]))
        path = with_branch(nearest[0], nearest[1], load(cost, at))
        write(planes[_RANKS], at, nearness(path))
    write_route(planes[_RANKS], planes[_RANKS + 1])
