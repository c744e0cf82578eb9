"""Y: on a triangle, one group must touch all three sides."""

from functools import cached_property
from itertools import permutations
from types import MappingProxyType

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.games.contract import Wording
from gonnect.games.kit import hexagonal as board
from gonnect.games.kit.hexagonal import NO_WIN
from gonnect.games.kit.planes import (
    STONE_PLANES,
    WIN_PLANES,
    goal_planes,
    observe_goal,
    observe_stones,
    observe_wins,
)

CONNECTION = 0
TOP, LEFT, RIGHT = 1, 2, 4
PLANES = *STONE_PLANES, *WIN_PLANES, *goal_planes("sides", 3)
WINS, GOAL = map(PLANES.index, ("own_wins", "own_sides_nearest"))


@inline_kernel
def _win_by(state: np.ndarray, cell: int, colour: int) -> int:
    return CONNECTION if board.marks_with(state, cell, colour) == TOP | LEFT | RIGHT else NO_WIN


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    board.lay_out(state, size, -1, turn)
    for row in range(size):
        for column in range(size - row):
            rim = TOP * (row == 0) | LEFT * (column == 0) | RIGHT * (row + column == size - 1)
            board.open_cell(state, row, column, rim)
    return board.set_up(state, stones, _win_by)


@kernel
def play(state: np.ndarray, move: int) -> None:
    board.take_turn(state, move, _win_by)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    observe_stones(state, planes)
    if len(planes) > WINS:
        observe_wins(state, planes[WINS:], _win_by)
        for side in range(2):
            observe_goal(state, planes[GOAL:], side, 0, 3, 3)


class Y(board.HexagonalGame):
    name = "y"
    sizes = range(3, 20)
    standard_size = 13
    row_shift = 0.5
    endings = ("connection",)
    planes = PLANES
    feature_sets = MappingProxyType({"stones": WINS, "all": len(PLANES)})
    kernels = (start, play, observe, *board.SHARED_KERNELS)
    wording = Wording(
        goal="Touch all three sides with one chain of your stones.",
        rules={
            "Connect": "Take turns to place a stone on an empty cell, Black first. You win when "
            "one chain of your stones touches all three sides. A corner belongs to two sides.",
            "No draws": "Stones never move, and a full board always holds one winning chain.",
        },
        endings={"connection": "A chain touches all three sides."},
    )

    @property
    def on_board(self) -> np.ndarray:
        return np.indices((self.size, self.size)).sum(0) < self.size

    @cached_property
    def symmetries(self) -> np.ndarray:
        """Each puts a cell's distances from the three sides in another order."""
        rows, columns = np.indices(self.shape)
        distances = rows, columns, self.size - 1 - rows - columns
        return self.permutations([(a, b) for a, b in permutations(distances, 2)])
