"""Hex: on a rhombus, Black joins top and bottom, and White left and right."""

from functools import cached_property
from types import MappingProxyType

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.games.contract import BLACK, ON, WHITE, Wording
from gonnect.games.kit import hexagonal as board
from gonnect.games.kit.hexagonal import MOVER, NO_WIN, RIM, cell_of
from gonnect.games.kit.planes import (
    STONE_PLANES,
    WIN_PLANES,
    colour_of,
    goal_planes,
    observe_goal,
    observe_stones,
    observe_wins,
)

CONNECTION = 0
TOP, BOTTOM, LEFT, RIGHT = 1, 2, 4, 8
PLANES = *STONE_PLANES, "own_sides", *WIN_PLANES, *goal_planes("sides", 2)
SIDES_PLANE, WINS, GOAL = map(PLANES.index, ("own_sides", "own_wins", "own_sides_nearest"))


@inline_kernel
def _sides_of(colour: int) -> int:
    return TOP | BOTTOM if colour == BLACK else LEFT | RIGHT


@inline_kernel
def _win_by(state: np.ndarray, cell: int, colour: int) -> int:
    sides = _sides_of(colour)
    return CONNECTION if board.marks_with(state, cell, colour) & sides == sides else NO_WIN


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    board.lay_out(state, size, -1, turn)
    for row in range(size):
        for column in range(size):
            across = LEFT * (column == 0) | RIGHT * (column == size - 1)
            board.open_cell(
                state, row, column, TOP * (row == 0) | BOTTOM * (row == size - 1) | across
            )
    return board.set_up(state, stones, _win_by)


@kernel
def play(state: np.ndarray, move: int) -> None:
    board.take_turn(state, move, _win_by)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    observe_stones(state, planes)
    sides = _sides_of(state[MOVER])
    for point in range(planes.shape[1]):
        planes[SIDES_PLANE, point] = ON * (state[cell_of(state, point) + RIM] & sides != 0)
    if len(planes) > WINS:
        observe_wins(state, planes[WINS:], _win_by)
        for side in range(2):
            observe_goal(
                state, planes[GOAL:], side, 0 if colour_of(state, side) == BLACK else 2, 2, 2
            )


class Hex(board.HexagonalGame):
    name = "hex"
    sizes = range(3, 20)
    standard_size = 11
    row_shift = 0.5
    endings = ("connection",)
    planes = PLANES
    feature_sets = MappingProxyType({"stones": WINS, "all": len(PLANES)})
    kernels = (start, play, observe, *board.SHARED_KERNELS)
    wording = Wording(
        goal="Black joins the top and the bottom. White joins the left and the right.",
        rules={
            "Connect": "Take turns to place a stone on an empty cell, Black first. You win when a "
            "chain of your stones joins your two sides. A corner belongs to both of its sides.",
            "No draws": "Stones never move, and a full board always holds one winning chain.",
        },
        endings={"connection": "A chain joins its two sides."},
    )

    @property
    def on_board(self) -> np.ndarray:
        return np.ones((self.size, self.size), bool)

    @cached_property
    def symmetries(self) -> np.ndarray:
        """A half turn. Either mirror would exchange the colours' sides."""
        rows, columns = np.indices(self.shape)
        return self.permutations([(rows, columns), (self.size - 1 - rows, self.size - 1 - columns)])

    def owner_beyond(self, row: int, column: int) -> int:
        return WHITE if 0 <= row < self.size else BLACK
