"""Gonnect's input planes: what a small network could not work out for itself.

docs/bot-file.md defines each. Side 0 is the mover, and side 1 the opponent.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON
from gonnect.games.distances import FAR, nearness, spread
from gonnect.games.go_board import (
    CELL,
    COLOUR,
    EDGES,
    HEAD,
    HEADER,
    KO,
    MOVER,
    NOWHERE,
    POINT,
    SIZE,
    VACANCIES,
    VACANT,
    cell_at,
    edges_at,
    liberties,
    neighbours,
    other,
    spans,
)
from gonnect.games.ladders import mark_ladders

_SIDES = "own", "opponent"
PLANES = (
    *("board", *_SIDES, "ko"),
    *("liberties_1", "liberties_2", "liberties_3", "liberties_4_or_more"),
    *(f"{side}_{fact}" for fact in ("legal", "wins", "cramped") for side in _SIDES),
    *("ladder_stones", "ladder_attacks"),
    *(f"{side}_to_{edge}" for side in _SIDES for edge in ("top", "bottom", "left", "right")),
    *(f"{side}_path_{axis}" for side in _SIDES for axis in ("down", "across")),
    *(f"{side}_{fact}" for fact in ("route", "race") for side in _SIDES),
)
BOARD_PLANE, OWN_PLANE, OPPONENT_PLANE, KO_PLANE, LIBERTY_PLANES = range(5)
LEGAL_PLANES, WIN_PLANES = PLANES.index("own_legal"), PLANES.index("own_wins")
CRAMPED_PLANES, LADDER_PLANES = PLANES.index("own_cramped"), PLANES.index("ladder_stones")
DISTANCE_PLANES, PATH_PLANES = PLANES.index("own_to_top"), PLANES.index("own_path_down")
ROUTE_PLANES, RACE_PLANES = PLANES.index("own_route"), PLANES.index("own_race")
FEATURE_SETS = {"stones": LIBERTY_PLANES, "tactics": DISTANCE_PLANES, "all": len(PLANES)}


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    _observe_stones(state, planes)
    if len(planes) > LIBERTY_PLANES:
        _observe_tactics(state, planes)
        mark_ladders(state, np.empty_like(state), planes[LADDER_PLANES], planes[LADDER_PLANES + 1])
    if len(planes) > DISTANCE_PLANES:
        _observe_distances(state, planes)
        _observe_routes(planes)


@kernel
def _observe_stones(state: np.ndarray, planes: np.ndarray) -> None:
    size, own = state[SIZE], state[MOVER]
    planes[BOARD_PLANE] = ON
    planes[KO_PLANE] = 0
    if state[KO] != NOWHERE:
        planes[KO_PLANE, state[state[KO] + POINT]] = ON
    for row in range(size):
        colours = state[cell_at(state, row, 0) + COLOUR :]
        mine, theirs = planes[OWN_PLANE, row * size :], planes[OPPONENT_PLANE, row * size :]
        for column in range(size):
            mine[column] = ON * (colours[column * CELL] == own)
            theirs[column] = ON * (colours[column * CELL] == other(own))


@kernel
def _observe_tactics(state: np.ndarray, planes: np.ndarray) -> None:
    for plane in range(LIBERTY_PLANES, DISTANCE_PLANES):
        planes[plane] = 0
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + HEAD] != NOWHERE:
            planes[LIBERTY_PLANES + min(liberties(state, cell), 4) - 1, state[cell + POINT]] = ON
    own = wide(state[MOVER])
    for slot in range(state[VACANCIES]):
        cell = wide(state[state[VACANT] + slot])
        if cell != state[KO]:
            _observe_move(state, cell, own, 0, planes)
        _observe_move(state, cell, other(own), 1, planes)


@inline_kernel
def _observe_move(state: np.ndarray, cell: int, colour: int, side: int, planes: np.ndarray) -> None:
    """A move's room is its new group's liberties, counted through each neighbour in turn."""
    room, edges = 0, edges_at(state, cell)
    for beside in neighbours(state, cell):
        there, air = state[beside + COLOUR], liberties(state, beside)
        room += (there == EMPTY) | (there == other(colour)) & (air == 1)
        room += (there == colour) * (air - 1)
        edges |= (there == colour) * state[state[beside + HEAD] + EDGES]
    point = np.uint16(state[cell + POINT])
    planes[LEGAL_PLANES + side, point] = ON * (room > 0)
    planes[WIN_PLANES + side, point] = ON * ((room > 0) & spans(edges))
    planes[CRAMPED_PLANES + side, point] = ON * (room <= 1) + ON // 3 * (room == 2)


@allocating_kernel
def _observe_distances(state: np.ndarray, planes: np.ndarray) -> None:
    """For each side, the stones it needs to join a point to each edge, and to both of an axis."""
    size = wide(state[SIZE])
    cost = np.full((8, size + 2, size + 1), FAR, np.uint8)
    distance = cost.copy()
    _start_distances(planes, cost, distance)
    spread(distance.reshape(-1), cost.reshape(-1), size + 1)
    _write_distances(planes, cost, distance)


@kernel
def _start_distances(planes: np.ndarray, cost: np.ndarray, distance: np.ndarray) -> None:
    size = cost.shape[2] - 1
    for side in range(2):
        top, bottom, left, right = 4 * side, 4 * side + 1, 4 * side + 2, 4 * side + 3
        for row in range(size):
            mine = planes[OWN_PLANE + side, row * size :]
            theirs = planes[OPPONENT_PLANE - side, row * size :]
            for column in range(size):
                step = FAR * (theirs[column] >> 7) | (1 ^ mine[column] >> 7 ^ theirs[column] >> 7)
                for grid in (top, bottom, left, right):
                    cost[grid, row + 1, column] = step
        for i in range(size):
            distance[top, 1, i] = cost[top, 1, i]
            distance[bottom, size, i] = cost[bottom, size, i]
            distance[left, i + 1, 0] = cost[left, i + 1, 0]
            distance[right, i + 1, size - 1] = cost[right, i + 1, size - 1]


@kernel
def _write_distances(planes: np.ndarray, cost: np.ndarray, distance: np.ndarray) -> None:
    size = cost.shape[2] - 1
    for axis in range(4):
        for row in range(size):
            step = cost[2 * axis, row + 1]
            near, far = distance[2 * axis, row + 1], distance[2 * axis + 1, row + 1]
            near_plane = planes[DISTANCE_PLANES + 2 * axis, row * size :]
            far_plane = planes[DISTANCE_PLANES + 2 * axis + 1, row * size :]
            for column in range(size):
                near_plane[column] = nearness(near[column])
                far_plane[column] = nearness(far[column])
            path_plane = planes[PATH_PLANES + axis, row * size :]
            for column in range(size):
                path_plane[column] = nearness(near[column] + far[column] - step[column])


@kernel
def _observe_routes(planes: np.ndarray) -> None:
    """For each side, the points of its shortest ways to win, and everywhere their length."""
    for side in range(2):
        down, across = planes[PATH_PLANES + 2 * side], planes[PATH_PLANES + 2 * side + 1]
        route, best = planes[ROUTE_PLANES + side], np.uint8(0)
        for point in range(len(route)):
            route[point] = max(down[point], across[point])
            best = max(best, route[point])
        for point in range(len(route)):
            route[point] = ON * ((route[point] == best) & (best > 0))
        planes[RACE_PLANES + side] = best
