"""Input planes for games on hexagonal cells. docs/bot-file.md defines each.

A *goal* is a run of marks, and how many of them one group must reach: two of two in Hex, three
of six for Havannah's fork. Distances are sorted, so a mirrored position has mirrored planes.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, template, wide
from gonnect.games.contract import EMPTY, ON, other
from gonnect.games.kit.distances import FAR, nearness, spread
from gonnect.games.kit.hexagonal import (
    CELL,
    COLOUR,
    HEADER,
    MOVER,
    NO_WIN,
    RIM,
    SLANT,
    VACANCIES,
    VACANT,
    WALL,
    WIDTH,
    WinBy,
    cell_at,
    cell_of,
)

STONE_PLANES = "board", "own", "opponent"
WIN_PLANES = "own_wins", "opponent_wins"
_MOST_NEEDED = 3


def goal_planes(goal: str, needed: int) -> tuple[str, ...]:
    """The names of what `observe_goal` writes, for the mover and then for the opponent."""
    facts = *("nearest", "second", "third")[:needed], "path", "route", "race"
    return tuple(f"{side}_{goal}_{fact}" for side in ("own", "opponent") for fact in facts)


@inline_kernel
def colour_of(state: np.ndarray, side: int) -> int:
    return other(state[MOVER]) if side else wide(state[MOVER])


@kernel
def observe_stones(state: np.ndarray, planes: np.ndarray) -> None:
    width, own = state[WIDTH], state[MOVER]
    for row in range(width):
        colours, at = state[cell_at(state, row, 0) + COLOUR :], row * width
        board, mine, theirs = planes[0, at:], planes[1, at:], planes[2, at:]
        for column in range(width):
            board[column] = ON * (colours[column * CELL] != WALL)
            mine[column] = ON * (colours[column * CELL] == own)
            theirs[column] = ON * (colours[column * CELL] == other(own))


@template
def observe_wins(state: np.ndarray, planes: np.ndarray, win_by: WinBy) -> None:
    for side in range(2):
        colour, plane = colour_of(state, side), planes[side]
        plane[:] = 0
        for slot in range(state[VACANCIES]):
            point = wide(state[state[VACANT] + slot])
            plane[point] = ON * (win_by(state, cell_of(state, point), colour) != NO_WIN)


@allocating_kernel
def observe_goal(
    state: np.ndarray, planes: np.ndarray, side: int, first: int, count: int, needed: int
) -> None:
    """Write one side's half of a goal's planes. Its marks are `count` bits from bit `first`."""
    cells = (state[VACANT] - HEADER) // CELL
    cost, distance = np.empty((count, cells), np.uint8), np.empty((count, cells), np.uint8)
    _start_distances(state, colour_of(state, side), first, cost, distance)
    spread(distance.reshape(-1), cost.reshape(-1), state[WIDTH] + 1, state[SLANT] // CELL)
    nearest = np.full((_MOST_NEEDED, cells), FAR, np.uint8)
    _keep_nearest(distance, nearest)
    own = planes[side * (needed + 3) :]
    _write_distances(wide(state[WIDTH]), cost[0], nearest[:needed], own)
    _write_route(own[needed], own[needed + 1], own[needed + 2])


@kernel
def _start_distances(
    state: np.ndarray, colour: int, first: int, cost: np.ndarray, distance: np.ndarray
) -> None:
    cells, steps = state[HEADER:], cost[0]
    for index in range(len(steps)):
        found = cells[index * CELL + COLOUR]
        steps[index] = 0 if found == colour else 1 if found == EMPTY else FAR
    for mark in range(len(cost)):
        bit, costs, starts = 1 << (first + mark), cost[mark], distance[mark]
        for index in range(len(steps)):
            starts[index] = steps[index] if cells[index * CELL + RIM] & bit else FAR
        for index in range(len(steps) if mark else 0):
            costs[index] = steps[index]


@kernel
def _keep_nearest(distance: np.ndarray, nearest: np.ndarray) -> None:
    """An insertion sort of every cell's distances at once. It uses `distance` up."""
    for mark in range(len(distance)):
        for rank in range(min(mark + 1, len(nearest))):
            kept, passed = nearest[rank], distance[mark]
            for i in range(len(kept)):
                kept[i], passed[i] = min(kept[i], passed[i]), max(kept[i], passed[i])


@kernel
def _write_distances(width: int, cost: np.ndarray, nearest: np.ndarray, planes: np.ndarray) -> None:
    needed = len(nearest)
    for row in range(width):
        for column in range(width):
            cell, point = np.uint32((row + 1) * (width + 1) + column + 1), row * width + column
            total = wide(cost[cell])  # The point's own stone is part of every branch.
            for rank in range(needed):
                planes[rank, np.uint32(point)] = nearness(nearest[rank, cell])
                total += wide(nearest[rank, cell]) - wide(cost[cell])
            is_open = nearest[needed - 1, cell] < FAR
            planes[needed, np.uint32(point)] = nearness(min(total, FAR) if is_open else FAR)


@kernel
def _write_route(path: np.ndarray, route: np.ndarray, race: np.ndarray) -> None:
    best = np.uint8(0)
    for point in range(len(path)):
        best = max(best, path[point])
    for point in range(len(path)):
        route[point] = ON * ((path[point] == best) & (best > 0))
    race[:] = best
