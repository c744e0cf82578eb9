"""Gonnect's input planes: what a small network could not work out for itself.

docs/bot-file.md defines each. Side 0 is the mover, and side 1 the opponent.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, other
from gonnect.games.gonnect.go_board import (
    CELL,
    COLOUR,
    EDGES,
    HEAD,
    HEADER,
    KO,
    LIBERTIES,
    MOVER,
    NOWHERE,
    POINT,
    SIZE,
    VACANCIES,
    VACANT,
    cell_at,
    edges_at,
    spans,
)
from gonnect.games.gonnect.ladders import mark_ladders
from gonnect.games.gonnect.paths import observe_distances, observe_tolls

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
EXTRA_PLANES = (
    *(f"{side}_toll_{axis}" for side in _SIDES for axis in ("down", "across")),
    *(f"{side}_toll_{fact}" for fact in ("route", "race") for side in _SIDES),
)
BOARD_PLANE, OWN_PLANE, OPPONENT_PLANE, KO_PLANE, LIBERTY_PLANES = range(5)
LEGAL_PLANES, WIN_PLANES = PLANES.index("own_legal"), PLANES.index("own_wins")
CRAMPED_PLANES, LADDER_PLANES = PLANES.index("own_cramped"), PLANES.index("ladder_stones")
DISTANCE_PLANES, TOLL_PLANES = PLANES.index("own_to_top"), len(PLANES)
FEATURE_SETS = {
    "stones": LIBERTY_PLANES,
    "tactics": DISTANCE_PLANES,
    "all": len(PLANES),
    "tolls": len(PLANES + EXTRA_PLANES),
}
_OFFER = np.dtype([("room", np.uint8, 2), ("edges", np.uint8, 2)])  # By side.


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    _observe_stones(state, planes)
    if len(planes) > LIBERTY_PLANES:
        _observe_tactics(state, planes)
    size, stones = wide(state[SIZE]), planes[OWN_PLANE:KO_PLANE]
    if len(planes) > DISTANCE_PLANES:
        observe_distances(size, stones, planes[DISTANCE_PLANES:])
    if len(planes) > TOLL_PLANES:
        liberties, caught = planes[LIBERTY_PLANES:LEGAL_PLANES], planes[LADDER_PLANES]
        observe_tolls(size, stones, liberties, caught, planes[TOLL_PLANES:])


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


@allocating_kernel
def _observe_tactics(state: np.ndarray, planes: np.ndarray) -> None:
    planes[LIBERTY_PLANES:DISTANCE_PLANES].reshape(-1)[:] = 0
    offers = np.empty((state[VACANT] - HEADER) // CELL, _OFFER)
    _observe_groups(state, planes, offers)
    _observe_moves(state, planes, offers)
    mark_ladders(state, np.empty_like(state), planes[LADDER_PLANES], planes[LADDER_PLANES + 1])


@kernel
def _observe_groups(state: np.ndarray, planes: np.ndarray, offers: np.ndarray) -> None:
    """Mark liberties, and note what each cell offers to a stone that either side puts beside it."""
    own = state[MOVER]
    for index in range(len(offers)):
        cell = HEADER + index * CELL
        colour, head = state[cell + COLOUR], np.uint16(state[cell + HEAD])
        air, edges = min(state[head + LIBERTIES], 4), state[head + EDGES]
        for side, friend in enumerate((wide(own), other(own))):
            is_breath = (colour == EMPTY) | (colour == other(friend)) & (air == 1)
            offers[index].room[side] = is_breath + (colour == friend) * (air - 1)
            offers[index].edges[side] = (colour == friend) * edges
        is_stone = head != NOWHERE
        plane, point = LIBERTY_PLANES + is_stone * (air - 1), state[cell + POINT]
        planes[np.uint8(plane), np.uint16(point)] |= ON * is_stone


@kernel
def _observe_moves(state: np.ndarray, planes: np.ndarray, offers: np.ndarray) -> None:
    """A move's room is its new group's liberties, counted through each neighbour in turn."""
    row = np.uint32(state[SIZE] + 1)
    for cell in state[state[VACANT] : state[VACANT] + state[VACANCIES]]:
        at, point = np.uint32(cell - HEADER) // np.uint32(CELL), np.uint16(state[cell + POINT])
        a, b, c, d = (
            offers[at - row],
            offers[at - np.uint32(1)],
            offers[at + np.uint32(1)],
            offers[at + row],
        )
        rim = edges_at(state, wide(cell))
        for side in range(2):
            room = a.room[side] + b.room[side] + c.room[side] + d.room[side]
            edges = rim | a.edges[side] | b.edges[side] | c.edges[side] | d.edges[side]
            planes[LEGAL_PLANES + side, point] = ON * (room > 0)
            planes[WIN_PLANES + side, point] = ON * ((room > 0) & spans(edges))
            planes[CRAMPED_PLANES + side, point] = ON * (room <= 1) + ON // 3 * (room == 2)
    if state[KO] != NOWHERE:
        for plane in LEGAL_PLANES, WIN_PLANES, CRAMPED_PLANES:
            planes[plane, state[state[KO] + POINT]] = 0
