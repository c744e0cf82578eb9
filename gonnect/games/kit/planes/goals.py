"""Planes of the stones that each side needs to reach its goals. docs/bot-file.md defines each.

Distances are sorted, so a mirrored position has mirrored planes.
"""

from typing import Any, NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, EMPTY, GREY, ON
from gonnect.games.kit.planes.distances import (
    FAR,
    nearness,
    rank,
    spread,
    step_cost,
    with_branch,
    write_route,
)
from gonnect.games.kit.planes.lanes import new_lanes, read_lane, walk
from gonnect.games.kit.planes.position import colour_of, fill
from gonnect.games.kit.planes.vectors import LANES, least, load, new_rows, repeated, store, write
from gonnect.games.kit.state import (
    GOALS,
    NEEDED,
    POINTS,
    RANKS,
    RIM,
    SIDES,
    SLANT,
    SPAN,
    WAY_COUNT,
    WAYS,
    WIDTH,
    at,
    colour_at,
    count_of,
    goal_at,
)

PATH_FACTS = "path", "route", "race"


class Reach(NamedTuple):
    """One colour's distances, by point."""

    span: int
    """The marks that they are measured from."""
    cost: np.ndarray  # uint8 (points and more,)
    distance: np.ndarray  # uint8 (marks of the span, points and more)


@allocating_kernel
def observe_goals(state: np.ndarray, planes: np.ndarray, last_first: bool) -> int:
    """For each goal in turn, the mover's planes and then the opponent's. Returns their count."""
    for side in range(2):
        colour, span, first = colour_of(state, side), 0, 0
        for goal in range(state[GOALS]):
            span |= state[goal_at(goal, colour) + SPAN]
        reach = measure(state, colour, span, 0, state[:0])
        for goal in range(state[GOALS]):
            record = state[goal_at(state[GOALS] - 1 - goal if last_first else goal, colour) :]
            count = record[RANKS] + len(PATH_FACTS)
            ways = record[WAYS : WAYS + record[WAY_COUNT]]
            write_goal(state, planes[first + side * count :], reach, record, ways)
            first += 2 * count
    return first


@kernel
def is_one_short(state: np.ndarray, planes: np.ndarray, side: int) -> bool:
    """Whether these planes of `observe_goals` show a side within one stone of any goal."""
    first, best = 0, 0
    for goal in range(state[GOALS]):
        count = state[goal_at(goal, BLACK) + RANKS] + len(PATH_FACTS)
        best = max(best, planes[first + (side + 1) * count - 1, 0])
        first += 2 * count
    return best >= 2 * ON // 3  # The `nearness` of 1.


@allocating_kernel
def measure(state: np.ndarray, colour: int, span: int, shut: int, bars: np.ndarray) -> Reach:
    """Points with a mark in `shut` are walls. `bars` are for `walk`, so not for a lattice."""
    rows = new_rows(count_of(span) + 1, state[WIDTH], FAR)
    cost, distance = rows[0], rows[1:]
    _start(state, colour, span, shut, cost, distance)
    if state[SLANT]:
        spread(distance, rows[:1], state[WIDTH], state[SLANT])
    else:
        lanes = new_lanes(state)
        for point in range(len(lanes)):
            for row in range(len(distance) if state[at(point, RIM)] else 0):
                lanes[point, row] = distance[row, point]
        walk(state, lanes, cost, bars)
        for row in range(len(distance)):
            read_lane(lanes, row, distance[row])
    return Reach(span, cost, distance)


@kernel
def write_goal(
    state: np.ndarray, planes: np.ndarray, reach: Reach, goal: np.ndarray, ways: np.ndarray
) -> None:
    """One side's planes for a goal's record. With no `ways`, its nearest marks meet it."""
    ranks = wide(goal[RANKS])
    for first in range(0, state[POINTS], LANES):
        cost, far = load(reach.cost, first), repeated(FAR)
        nearest, path = (far, far, far), far if len(ways) else cost
        for mark in range(state[SIDES]):
            if goal[SPAN] >> mark & 1:
                nearest = rank(nearest, _distances(reach, mark, first))
        for row in range(0 if len(ways) else goal[NEEDED]):
            path = with_branch(path, nearest[row], cost)
        for way in ways:
            tree = cost
            for mark in range(state[SIDES]):
                if way >> mark & 1:
                    tree = with_branch(tree, _distances(reach, mark, first), cost)
            path = least(path, tree)
        for row in range(ranks):
            write(planes[row], first, nearness(nearest[row]))
        write(planes[ranks], first, nearness(path))
    fill(planes[ranks + 2], write_route(planes[ranks], planes[ranks + 1]))


@inline_kernel
def _distances(reach: Reach, mark: int, first: int) -> Any:
    """A vector of those to a mark."""
    return load(reach.distance[count_of(reach.span & ((1 << mark) - 1))], first)


@kernel
def _start(
    state: np.ndarray, colour: int, span: int, shut: int, cost: np.ndarray, distance: np.ndarray
) -> None:
    """Write each point's cost, which is also its distance to the marks that it has."""
    for point in range(state[POINTS]):
        cost[point] = colour_at(state, point)
    for first in range(0, state[POINTS], LANES):
        found = load(cost, first)
        is_free = (found == EMPTY) | (found == GREY)
        store(cost, first, step_cost(found == colour, is_free))
    for point in range(state[POINTS]):
        rim = wide(state[at(point, RIM)])
        if rim & (span | shut) == 0:
            continue
        if (rim & shut != 0) & (cost[point] > 0):
            cost[point] = FAR
        marks = rim & span
        while marks:
            distance[count_of(span & (marks - 1) & ~marks), point] = cost[point]
            marks &= marks - 1  # Clears the lowest.
