"""Planes of the stones that it takes to join one group to another, which a score may reward."""

import numpy as np

from gonnect.compiled import allocating_kernel
from gonnect.games.contract import EMPTY
from gonnect.games.kit.planes.distances import FAR, add_branch, nearness, sort_pair, write_route
from gonnect.games.kit.planes.lanes import LANES, new_lanes, read_lane, walk
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.state import colour_at

JOIN_FACTS = "groups_nearest", "groups_second", "groups_third", "groups_path", "groups_route"
_RANKS = 3


@allocating_kernel
def observe_joins(state: np.ndarray, planes: np.ndarray, colour: int, groups: np.ndarray) -> None:
    """`groups` holds a stone of each group that counts."""
    rows = np.empty((_RANKS + 2, planes.shape[1] + 1), np.uint8)
    spare, cost = rows[_RANKS], rows[_RANKS + 1]
    fill(rows.reshape(-1), FAR)
    for point in range(len(cost)):
        found = colour_at(state, point)
        cost[point] = 0 if found == colour else 1 if found == EMPTY else FAR
    for first in range(0, len(groups), LANES):
        lanes, stones = new_lanes(state), groups[first : first + LANES]
        for lane in range(len(stones)):
            lanes[stones[lane], lane] = 0
        walk(state, lanes, cost, state[:0])
        for lane in range(len(stones)):
            read_lane(lanes, lane, spare)
            for rank in range(_RANKS):
                sort_pair(rows[rank], spare)
    for point in range(len(spare)):
        spare[point] = rows[0, point]
    add_branch(rows[1], cost, spare)
    for row in range(_RANKS + 1):
        for point in range(planes.shape[1]):
            planes[row, point] = nearness(rows[row, point])
    write_route(planes[_RANKS], planes[_RANKS + 1])
