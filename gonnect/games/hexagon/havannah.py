"""Havannah: on a hexagon, make a ring, a bridge between corners, or a fork between three edges."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import DRAWN, EMPTY, ON, ONGOING, Wording, other
from gonnect.games.hexagon.havannah_wins import FIRST_CORNER, FULL_BOARD, forced_win, win_by
from gonnect.games.kit import AnyOf, Goal, Graph, GraphGame, hexagon
from gonnect.games.kit import state as kit
from gonnect.games.kit.kernels import KERNELS
from gonnect.games.kit.loops import LOOP_FACTS, observe_loops
from gonnect.games.kit.planes.goals import observe_goals
from gonnect.games.kit.planes.position import colour_of, fill, for_both, observe_position
from gonnect.games.kit.state import MOVER, NONE, RESULT

_RING_FACTS = *LOOP_FACTS, "small_ring"
_RING_PLANES = len(_RING_FACTS)


@inline_kernel
def _place(state: np.ndarray, point: int, colour: int) -> None:
    ending = win_by(state, point, colour)
    kit.put(state, point, colour)
    if ending != NONE:
        kit.end_game(state, colour, ending, point)
    elif state[kit.VACANCIES] == 0 and state[RESULT] == ONGOING:
        kit.end_game(state, DRAWN, FULL_BOARD, NONE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[MOVER], is_possible = turn, True
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            before = state[RESULT]
            _place(state, point, wide(stones[point]))
            is_possible &= before == ONGOING or before == state[RESULT]
    return is_possible


@kernel
def play(state: np.ndarray, move: int) -> None:
    _place(state, move, wide(state[MOVER]))
    state[MOVER] = other(state[MOVER])


@kernel
def _observe_small_rings(state: np.ndarray, plane: np.ndarray, colour: int) -> None:
    """How much is built of the best ring of six through each cell that is still possible."""
    fill(plane, 0)
    for centre in range(len(plane)):
        built = open_cells = 0
        for index in range(kit.degree(state, centre)):
            found = kit.colour_at(state, kit.neighbour(state, centre, index))
            built, open_cells = built + (found == colour), open_cells + (found == EMPTY)
        for index in range(6 if built + open_cells == 6 else 0):
            cell = kit.neighbour(state, centre, index)
            plane[cell] = max(plane[cell], ON * built // 6)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        for side in range(2):
            wins, colour = planes[count + side], colour_of(state, side)
            fill(wins, 0)
            for point in kit.vacant_points(state):
                wins[point] = ON * (win_by(state, wide(point), colour) != NONE)
        count += 2 + observe_goals(state, planes[count + 2 :], False)
    for side in range(2 if len(planes) > count else 0):
        colour, rings = colour_of(state, side), planes[count + side * _RING_PLANES :]
        observe_loops(state, rings, colour, kit.PARENT)
        _observe_small_rings(state, rings[_RING_PLANES - 1], colour)


class Havannah(GraphGame):
    """Its size is the length of a side."""

    name = "havannah"
    sizes = range(3, 11)
    standard_size = 8
    small_size = 4
    goals = Goal("fork", AnyOf(3, range(6))), Goal("bridge", AnyOf(2, range(FIRST_CORNER, 12)))
    own_planes = for_both("wins")
    extra_planes = for_both(*_RING_FACTS)
    training_features = "rings"
    endings = ("ring", "bridge", "fork", "full-board")
    kernels = (*KERNELS, start, play, observe, forced_win)
    wording = Wording(
        goal="Make a ring, a bridge between two corners, or a fork between three edges.",
        rules={
            "Play": "Take turns to place a stone on an empty cell, Black first. The first to make "
            "one of these three chains wins. If the board fills without one, the game is a draw.",
            "Ring": "A loop around at least one cell, whatever is on that cell.",
            "Bridge": "A chain that joins any two corners.",
            "Fork": "A chain that joins any three edges. Corners are not part of the edges.",
        },
        endings={
            "ring": "A chain closes a ring.",
            "bridge": "A chain joins two corners.",
            "fork": "A chain joins three edges.",
            "full-board": "The board is full.",
        },
        setup="only one side can have won",
    )

    def board(self) -> Graph:
        board = hexagon(self.size)
        sides = [set(side) for side in board.sides]
        corners = [sides[side - 1] & sides[side] for side in range(6)]
        return board.with_sides([*(side.difference(*corners) for side in sides), *corners])
