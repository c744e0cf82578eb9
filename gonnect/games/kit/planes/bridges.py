"""Planes of connections that the opponent cannot cut, for boards with no regular pattern.

On a lattice a convolution learns the bridge once. On a map it has another shape at every point, so
the network is told. A point's *two-distance* to a side is 1 more than that of its second nearest
neighbour, since the opponent can take the nearest. A group's neighbours all touch each other.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY
from gonnect.games.kit.planes.distances import FAR
from gonnect.games.kit.planes.goals import PATH_FACTS, measure, write_goal
from gonnect.games.kit.planes.position import amount, colour_of, fill
from gonnect.games.kit.state import (
    NONE,
    POINTS,
    RANKS,
    SIDES,
    SPAN,
    WAY_COUNT,
    WAYS,
    all_marks_with,
    colour_at,
    degree,
    goal_at,
    head_of,
    marks_of,
    neighbour,
    vacant_points,
)

NEIGHBOUR_FACTS = "touches", "joins"
# Rows of a table by point: a stone's head and the next stone of its group; the first neighbour that
# reached a point or a head; and the queue of points that have their distance.
_HEAD, _NEXT, _FIRST, _QUEUE = range(4)


@allocating_kernel
def observe_bridges(state: np.ndarray, planes: np.ndarray, ways: np.ndarray) -> None:
    """In the last planes, each side's `NEIGHBOUR_FACTS` and then its first goal by two-distance.

    Any `ways` take the place of the goal's own.
    """
    each = len(NEIGHBOUR_FACTS) + state[goal_at(0, 1) + RANKS] + len(PATH_FACTS)
    table = np.empty((4, state[POINTS] + 1), np.int16)
    for side in range(2):
        colour, own = colour_of(state, side), planes[len(planes) - (2 - side) * each :]
        goal = state[goal_at(0, colour) :]
        _list_groups(state, colour, table)
        _write_neighbours(state, table, own[0], own[1])
        reach, row = measure(state, colour, wide(goal[SPAN]), 0, state[:0]), 0
        marks = all_marks_with(state, colour)
        for mark in range(state[SIDES]):
            if reach.span >> mark & 1:
                _two_distances(state, marks, 1 << mark, table, reach.distance[row])
                row += 1
        own_ways = goal[WAYS : WAYS + goal[WAY_COUNT]]
        write_goal(state, own[2:], reach, goal, ways if len(ways) else own_ways)


@kernel
def _list_groups(state: np.ndarray, colour: int, table: np.ndarray) -> None:
    fill(table[_HEAD], NONE)
    fill(table[_NEXT], NONE)
    for stone in range(state[POINTS]):
        if colour_at(state, stone) == colour:
            head = table[_HEAD, stone] = head_of(state, stone)
            if head != stone:
                table[_NEXT, stone], table[_NEXT, head] = table[_NEXT, head], stone


@kernel
def _write_neighbours(
    state: np.ndarray, table: np.ndarray, touches: np.ndarray, joins: np.ndarray
) -> None:
    fill(table[_FIRST], NONE)
    for point in range(state[POINTS]):
        stones = groups = 0
        for index in range(degree(state, point)):
            head = table[_HEAD, neighbour(state, point, index)]
            if head != NONE:
                stones, groups = stones + 1, groups + (table[_FIRST, head] != point)
                table[_FIRST, head] = point
        touches[point], joins[point] = amount(2 * stones), amount(2 * groups)


@inline_kernel
def _reach_around(
    state: np.ndarray, centre: int, source: int, table: np.ndarray, distance: np.ndarray, count: int
) -> int:
    """Each empty neighbour of `centre` hears from `source`. Returns the length of the queue."""
    for index in range(degree(state, centre)):
        near = neighbour(state, centre, index)
        if distance[near] == FAR and colour_at(state, near) == EMPTY:
            if table[_FIRST, near] == NONE:
                table[_FIRST, near] = source
            elif table[_FIRST, near] != source:
                distance[near], table[_QUEUE, count] = min(distance[source] + 1, FAR - 1), near
                count += 1
    return count


@kernel
def _two_distances(
    state: np.ndarray, marks: np.ndarray, mark: int, table: np.ndarray, distance: np.ndarray
) -> None:
    fill(distance, FAR)
    fill(table[_FIRST], NONE)
    done = count = 0
    for point in vacant_points(state):
        if marks[point] & mark:
            distance[point], table[_QUEUE, count] = 1, point
            count += 1
    while done < count:
        source = wide(table[_QUEUE, done])
        done, count = done + 1, _reach_around(state, source, source, table, distance, count)
        for index in range(degree(state, source)):
            stone = wide(table[_HEAD, neighbour(state, source, index)])
            if stone == NONE or distance[stone] != FAR or table[_FIRST, stone] == source:
                continue
            if table[_FIRST, stone] != NONE:
                distance[stone] = distance[source] - 1
            table[_FIRST, stone] = source
            while stone != NONE:
                count = _reach_around(state, stone, source, table, distance, count)
                stone = wide(table[_NEXT, stone])
    for stone in range(state[POINTS]):
        head = table[_HEAD, stone]
        if head != NONE:
            distance[stone] = distance[head] * (marks_of(state, stone) & mark == 0)
