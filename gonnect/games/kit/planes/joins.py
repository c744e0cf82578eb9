"""Planes of the stones that it takes to join one group to another, which a score may reward."""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON
from gonnect.games.kit.planes.distances import FAR, nearness
from gonnect.games.kit.state import NONE, colour_at, degree, neighbour

JOIN_FACTS = "groups_nearest", "groups_second", "groups_third", "groups_path", "groups_route"
_RANKS = 3


@allocating_kernel
def observe_joins(state: np.ndarray, planes: np.ndarray, colour: int, labels: np.ndarray) -> None:
    """`labels` is int16 (points + 1,): for each stone that counts, its group; else NONE."""
    cost = np.empty(len(labels), np.uint8)
    for point in range(len(cost)):
        found = colour_at(state, point)
        cost[point] = 0 if found == colour else 1 if found == EMPTY else FAR
    reached, groups = np.zeros(len(cost), np.int16), np.empty((len(cost), _RANKS), np.int16)
    distances = np.empty((len(cost), _RANKS), np.uint8)
    queue = np.empty(2 * _RANKS * len(cost), np.int16)
    _walk(state, cost, labels, reached, groups, distances, queue)
    best = 0
    for point in range(planes.shape[1]):
        for rank in range(_RANKS):
            planes[rank, point] = nearness(distances[point, rank]) if rank < reached[point] else 0
        path = distances[point, 0] + distances[point, 1] - wide(cost[point])
        planes[_RANKS, point] = nearness(min(path, FAR)) if reached[point] > 1 else 0
        best = max(best, wide(planes[_RANKS, point]))
    for point in range(planes.shape[1]):
        planes[_RANKS + 1, point] = ON * (planes[_RANKS, point] == best and best > 0)


@kernel
def _walk(
    state: np.ndarray,
    cost: np.ndarray,
    labels: np.ndarray,
    reached: np.ndarray,
    groups: np.ndarray,
    distances: np.ndarray,
    queue: np.ndarray,
) -> None:
    """As `distances.walk`, but each point keeps the first few groups that reach it."""
    front = back = len(queue) // 2  # An entry is a point times _RANKS, plus a rank.
    for start in range(len(labels)):
        if labels[start] != NONE:
            reached[start], groups[start, 0], distances[start, 0] = 1, labels[start], 0
            queue[back] = start * _RANKS
            back += 1
    while front < back:
        entry = np.uint32(queue[np.uint32(front)])
        front += 1
        point, rank = entry // np.uint32(_RANKS), entry % np.uint32(_RANKS)
        group, so_far = groups[point, rank], distances[point, rank]
        for index in range(degree(state, wide(point))):
            near = np.uint32(neighbour(state, wide(point), index))
            count = np.uint32(reached[near])
            is_known = ((count > 0) & (groups[near, 0] == group)) | (
                (count > 1) & (groups[near, 1] == group)
            )
            if (cost[near] < FAR) & (count < _RANKS) & (not is_known):
                groups[near, count], distances[near, count] = group, min(so_far + cost[near], FAR)
                reached[near] += 1
                if cost[near]:
                    queue[np.uint32(back)] = near * _RANKS + count
                    back += 1
                else:
                    front -= 1
                    queue[np.uint32(front)] = near * _RANKS + count
