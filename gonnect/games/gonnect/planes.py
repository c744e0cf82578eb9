"""Gonnect's input planes: what a small network could not work out for itself.

docs/bot-file.md defines each. Side 0 is the mover, and side 1 the opponent.
"""

from typing import Any

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, other
from gonnect.games.gonnect.go_board import (
    BOTTOM,
    CELL,
    COLOUR,
    EDGES,
    HEAD,
    KO,
    LEFT,
    LIBERTIES,
    MOVER,
    NOWHERE,
    POINT,
    RIGHT,
    SIZE,
    TOP,
    WALL,
    cell_at,
)
from gonnect.games.gonnect.ladders import mark_ladders
from gonnect.games.gonnect.paths import observe_distances, observe_tolls
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.planes.vectors import LANES, least, load, new_rows, repeated, write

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
# Rows by point, after one of wall: each stone's colour, its group's liberties and edges,
# and the edges that the point itself is on.
_COLOURS, _AIR, _REACHED, _RIM, _ROWS = range(1, 6)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    size = wide(state[SIZE])
    rows = new_rows(_ROWS, size, WALL)
    _observe_stones(state, rows, planes)
    if len(planes) > LIBERTY_PLANES:
        _read_groups(state, rows)
        _observe_tactics(state, rows, planes)
        mark_ladders(state, planes[LADDER_PLANES], planes[LADDER_PLANES + 1])
    if len(planes) > DISTANCE_PLANES:
        observe_distances(size, rows[_COLOURS], state[MOVER], planes[DISTANCE_PLANES:])
    if len(planes) > TOLL_PLANES:
        stones, liberties = planes[OWN_PLANE:KO_PLANE], planes[LIBERTY_PLANES:LEGAL_PLANES]
        observe_tolls(size, stones, liberties, planes[LADDER_PLANES], planes[TOLL_PLANES:])


@kernel
def _observe_stones(state: np.ndarray, rows: np.ndarray, planes: np.ndarray) -> None:
    size, colours = wide(state[SIZE]), rows[_COLOURS]
    for row in range(size):
        cells = state[cell_at(state, row, 0) + COLOUR :]
        for column in range(size):
            colours[np.uint32(row * size + column)] = cells[column * CELL]
    fill(planes[BOARD_PLANE], ON)
    fill(planes[KO_PLANE], 0)
    if state[KO] != NOWHERE:
        planes[KO_PLANE, state[state[KO] + POINT]] = ON
    for at in range(0, planes.shape[1], LANES):
        write(planes[OWN_PLANE], at, load(colours, at) == state[MOVER])
        write(planes[OPPONENT_PLANE], at, load(colours, at) == other(state[MOVER]))


@kernel
def _read_groups(state: np.ndarray, rows: np.ndarray) -> None:
    """What is read from the head of an empty point means nothing."""
    size = wide(state[SIZE])
    air, reached, rim = rows[_AIR], rows[_REACHED], rows[_RIM]
    for row in range(size):
        cells, first = state[cell_at(state, row, 0) :], row * size
        for column in range(size):
            point, head = np.uint32(first + column), np.uint16(cells[column * CELL + HEAD])
            air[point], reached[point] = state[head + LIBERTIES], state[head + EDGES]
    fill(rim, 0)
    for i in range(size):
        rim[i] |= TOP
        rim[np.uint32(size * (size - 1) + i)] |= BOTTOM
        rim[np.uint32(size * i)] |= LEFT
        rim[np.uint32(size * i + size - 1)] |= RIGHT


@kernel
def _observe_tactics(state: np.ndarray, rows: np.ndarray, planes: np.ndarray) -> None:
    """All but the ladders, whose planes it clears."""
    for at in range(0, planes.shape[1], LANES):
        is_empty = load(rows[_COLOURS], at) == EMPTY
        for air in range(4):
            has_it = least(load(rows[_AIR], at), 4) == air + 1
            write(planes[LIBERTY_PLANES + air], at, has_it & (is_empty ^ ON))
        for side, colour in enumerate((wide(state[MOVER]), other(state[MOVER]))):
            room, edges = _new_group(rows, state[SIZE], at, colour)
            is_legal = is_empty & (room > 0)
            spans = (edges & (TOP | BOTTOM) == TOP | BOTTOM) | (
                edges & (LEFT | RIGHT) == LEFT | RIGHT
            )
            cramped = (room > 1) ^ ON | (room == 2) & ON // 3
            write(planes[LEGAL_PLANES + side], at, is_legal)
            write(planes[WIN_PLANES + side], at, is_legal & spans)
            write(planes[CRAMPED_PLANES + side], at, is_empty & cramped)
    fill(planes[LADDER_PLANES], 0)
    fill(planes[LADDER_PLANES + 1], 0)
    if state[KO] != NOWHERE:
        for plane in LEGAL_PLANES, WIN_PLANES, CRAMPED_PLANES:
            planes[plane, state[state[KO] + POINT]] = 0


@inline_kernel
def _new_group(rows: np.ndarray, size: int, at: int, colour: int) -> tuple[Any, Any]:
    """Vectors of the room and the edges of the group that a stone on each point would be in.

    Its room is its liberties, counted through each neighbour in turn.
    """
    room = none = repeated(0)
    edges = rim = load(rows[_RIM], at)
    for step, is_off in (-size, none), (size, none), (-1, rim & LEFT > 0), (1, rim & RIGHT > 0):
        found, air = load(rows[_COLOURS], at + step) | is_off, least(load(rows[_AIR], at + step), 4)
        is_breath = (found == EMPTY) | (found == other(colour)) & (air == 1)
        room += is_breath & 1 | (found == colour) & (air - 1)
        edges |= (found == colour) & load(rows[_REACHED], at + step)
    return room, edges
