"""Planes of the stones that each side needs to reach its goals. docs/bot-file.md defines each.

Distances are sorted, so a mirrored position has mirrored planes. They are worked out in a *frame*:
on a lattice, the grid with a wall around it, which `spread` needs; else the points as they are.
"""

from typing import NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, GREY
from gonnect.games.kit.planes.distances import (
    FAR,
    add_branch,
    nearness,
    sort_pair,
    spread,
    write_route,
)
from gonnect.games.kit.planes.lanes import new_lanes, read_lane, walk
from gonnect.games.kit.planes.position import colour_of, fill
from gonnect.games.kit.state import (
    GOALS,
    NEEDED,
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
    """One colour's distances, in the frame."""

    span: int
    """The marks that they are measured from."""
    cost: np.ndarray  # uint8 (cells,)
    distance: np.ndarray  # uint8 (marks of the span, cells)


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


@allocating_kernel
def measure(state: np.ndarray, colour: int, span: int, shut: int, bars: np.ndarray) -> Reach:
    """Points with a mark in `shut` are walls. `bars` are for `walk`, so not for a lattice."""
    width, stride, origin = _frame(state)
    cells = (width + 2) * stride + 2
    costs = np.empty((count_of(span), cells), np.uint8)
    distance, rims = np.empty_like(costs), np.zeros(cells, np.int16)
    cost = costs[0]
    fill(cost, FAR)
    for row in range(width):
        for column in range(width):
            point, cell = row * width + column, np.uint32(origin + row * stride + column)
            found, rims[cell] = colour_at(state, point), state[at(point, RIM)]
            is_free = ((found == EMPTY) | (found == GREY)) & (rims[cell] & shut == 0)
            cost[cell] = 0 if found == colour else 1 if is_free else FAR
    for mark in range(state[SIDES]):
        if span >> mark & 1:
            _start(rims, 1 << mark, cost, distance[_row_of(span, mark)])
    if state[SLANT]:
        for row in range(1, len(costs)):
            _copy(cost, costs[row])
        spread(distance.reshape(-1), costs.reshape(-1), stride, stride + state[SLANT])
    else:
        lanes = new_lanes(state)
        for point in range(len(lanes)):
            for row in range(len(distance) if rims[point] else 0):
                lanes[point, row] = distance[row, point]
        walk(state, lanes, cost, bars)
        for row in range(len(distance)):
            read_lane(lanes, row, distance[row])
    return Reach(span, cost, distance)


@allocating_kernel
def write_goal(
    state: np.ndarray, planes: np.ndarray, reach: Reach, goal: np.ndarray, ways: np.ndarray
) -> None:
    """One side's planes for a goal's record. With no `ways`, its nearest marks meet it."""
    ranks, cost = wide(goal[RANKS]), reach.cost
    rows = np.empty((ranks + 2, len(cost)), np.uint8)
    path, spare = rows[ranks], rows[ranks + 1]
    fill(rows.reshape(-1), FAR)
    for mark in range(state[SIDES]):
        if goal[SPAN] >> mark & 1:
            _copy(reach.distance[_row_of(reach.span, mark)], spare)
            for rank in range(ranks):
                sort_pair(rows[rank], spare)
    if len(ways) == 0:
        _copy(cost, path)
        for rank in range(goal[NEEDED]):
            add_branch(rows[rank], cost, path)
    for way in ways:
        _copy(cost, spare)
        for mark in range(state[SIDES]):
            if way >> mark & 1:
                add_branch(reach.distance[_row_of(reach.span, mark)], cost, spare)
        sort_pair(path, spare)
    for row in range(ranks + 1):
        _write_nearness(state, rows[row], planes[row])
    fill(planes[ranks + 2], write_route(planes[ranks], planes[ranks + 1]))


@inline_kernel
def _frame(state: np.ndarray) -> tuple[int, int, int]:
    """The grid's width, the length of a row in the frame, and where the first point is."""
    width = wide(state[WIDTH])
    return (width, width + 1, width + 2) if state[SLANT] else (width, width, 0)


@inline_kernel
def _row_of(span: int, mark: int) -> int:
    return count_of(span & ((1 << mark) - 1))


@kernel
def _start(rims: np.ndarray, mark: int, cost: np.ndarray, distance: np.ndarray) -> None:
    for cell in range(len(cost)):
        step = cost[cell]
        distance[cell] = step if np.int16(rims[cell] & mark) else FAR


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for cell in range(len(source)):
        target[cell] = source[cell]


@kernel
def _write_nearness(state: np.ndarray, distance: np.ndarray, plane: np.ndarray) -> None:
    width, stride, origin = _frame(state)
    for row in range(width):
        source, target = distance[origin + row * stride :], plane[row * width :]
        for column in range(width):
            target[column] = nearness(source[column])
