"""Havannah: on a hexagon, make a ring, a bridge between corners, or a fork between three edges."""

from functools import cached_property
from itertools import permutations
from types import MappingProxyType

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.games.contract import DRAWN, ONGOING, Wording
from gonnect.games.kit import hexagonal as board
from gonnect.games.kit.hexagonal import COLOUR, ENDING, NO_WIN, RESULT, VACANCIES, around, head_of
from gonnect.games.kit.planes import (
    STONE_PLANES,
    WIN_PLANES,
    goal_planes,
    observe_goal,
    observe_stones,
    observe_wins,
)

RING, BRIDGE, FORK, FULL_BOARD = range(4)
FIRST_EDGE, FIRST_CORNER = 0, 6  # Of the marks; there are six of each.
PLANES = *STONE_PLANES, *WIN_PLANES, *goal_planes("fork", 3), *goal_planes("bridge", 2)
WINS, FORKS, BRIDGES = map(PLANES.index, ("own_wins", "own_fork_nearest", "own_bridge_nearest"))
_BITS = np.array([number.bit_count() for number in range(64)], np.uint8)


@inline_kernel
def _friends(state: np.ndarray, cell: int, colour: int) -> int:
    count = 0
    for beside in around(state, cell):
        count += state[beside + COLOUR] == colour
    return count


@kernel
def _closes_ring(state: np.ndarray, cell: int, colour: int) -> bool:
    """Either it touches one group in two separate places, or it surrounds a friendly stone."""
    beside = around(state, cell)
    first = second = 0  # The groups of the runs of friends so far; there are at most three.
    for index in range(6):
        if state[beside[index] + COLOUR] != colour:
            continue
        if _friends(state, beside[index], colour) == 5:
            return True
        if state[beside[(index + 5) % 6] + COLOUR] != colour:
            head = head_of(state, beside[index])
            if head == first or head == second:  # noqa: SIM109
                return True
            first, second = head, first
    return False


@inline_kernel
def _win_by(state: np.ndarray, cell: int, colour: int) -> int:
    marks = board.marks_with(state, cell, colour)
    if _BITS[marks >> FIRST_CORNER] >= 2:
        return BRIDGE
    if _BITS[marks & 63] >= 3:
        return FORK
    return (
        RING if _friends(state, cell, colour) >= 2 and _closes_ring(state, cell, colour) else NO_WIN
    )


@inline_kernel
def _draw_if_full(state: np.ndarray) -> None:
    if state[VACANCIES] == 0 and state[RESULT] == ONGOING:
        state[RESULT], state[ENDING] = DRAWN, FULL_BOARD


@kernel
def _rim(reach: int, down: int, across: int) -> int:
    """The marks of a cell this far from the centre. A corner is on two sides, and on no edge."""
    sides = -down, across - down, across, down, down - across, -across  # Clockwise from the top.
    for side in range(6):
        if sides[side] == reach == sides[(side + 1) % 6]:
            return 1 << (FIRST_CORNER + side)
    for side in range(6):
        if sides[side] == reach:
            return 1 << (FIRST_EDGE + side)
    return 0


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    width, reach = 2 * size - 1, size - 1
    board.lay_out(state, width, 1, turn)
    for row in range(width):
        for column in range(max(row - reach, 0), min(row + size, width)):
            board.open_cell(state, row, column, _rim(reach, row - reach, column - reach))
    is_possible = board.set_up(state, stones, _win_by)
    _draw_if_full(state)
    return is_possible


@kernel
def play(state: np.ndarray, move: int) -> None:
    board.take_turn(state, move, _win_by)
    _draw_if_full(state)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    observe_stones(state, planes)
    if len(planes) > WINS:
        observe_wins(state, planes[WINS:], _win_by)
        for side in range(2):
            observe_goal(state, planes[FORKS:], side, FIRST_EDGE, 6, 3)
            observe_goal(state, planes[BRIDGES:], side, FIRST_CORNER, 6, 2)


class Havannah(board.HexagonalGame):
    """Its size is the length of a side."""

    name = "havannah"
    sizes = range(3, 11)
    standard_size = 8
    row_shift = -0.5
    endings = ("ring", "bridge", "fork", "full-board")
    planes = PLANES
    feature_sets = MappingProxyType({"stones": WINS, "all": len(PLANES)})
    kernels = (start, play, observe, *board.SHARED_KERNELS)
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

    @property
    def on_board(self) -> np.ndarray:
        rows, columns = np.indices((2 * self.size - 1,) * 2)
        return abs(rows - columns) < self.size

    @cached_property
    def symmetries(self) -> np.ndarray:
        """From the centre a cell has three coordinates that sum to zero, in any order and sign."""
        reach = self.size - 1
        down, across = np.indices(self.shape) - reach
        pairs = list(permutations((down, -across, across - down), 2))
        return self.permutations(
            [(reach + s * a, reach - s * b) for s in (1, -1) for a, b in pairs]
        )
