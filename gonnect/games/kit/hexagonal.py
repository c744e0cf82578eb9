"""What Hex, Y and Havannah share: stones that stay where they are put, on hexagonal cells.

The state is a header, the cells, and a list of the vacant points. The cells are the grid with a
wall around it. Each is a run of fields, and is known by the offset of its first. A *mark* is a
bit for one part of the rim, such as a side. A group is a tree, whose head holds all of its marks.
"""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

import numpy as np

from gonnect.compiled import inline_kernel, kernel, template, wide
from gonnect.games.contract import BLACK, EMPTY, ONGOING, Game, other
from gonnect.randomness import below

# The header. WIDTH is the grid's; ROW and SLANT are the offsets to the two neighbours beneath.
WIDTH, ROW, SLANT, VACANT, VACANCIES, MOVER, RESULT, ENDING, CHAIN, HEADER = range(10)
# A cell. RIM holds its own marks; SLOT is an empty cell's place in the list.
COLOUR, POINT, SLOT, PARENT, RIM, MARKS, CELL = range(7)

WALL = 3
NO_WIN = -1
WinBy = Callable[[np.ndarray, int, int], int]
"""A game's kernel for the ending that a colour's stone on an empty cell brings about, or NO_WIN."""


class HexagonalGame(Game):
    """Its cells are named as in OpenSpiel: A1 is at the top left."""

    @property
    def state_length(self) -> int:
        width = self.shape[0]
        return HEADER + ((width + 2) * (width + 1) + 2) * CELL + self.area

    @property
    def move_cap(self) -> int:
        return self.area

    @property
    def column_names(self) -> Sequence[str]:
        return ascii_uppercase[: self.shape[1]]

    @property
    def row_names(self) -> Sequence[str]:
        return [str(row + 1) for row in range(self.shape[0])]

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        return "the point is occupied"

    def permutations(self, images: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        """`symmetries`, from the rows and the columns to which each sends the grid's places."""
        points = np.arange(self.point_count).reshape(self.shape)
        moved = [np.where(self.on_board, r * self.shape[1] + c, points) for r, c in images]
        return np.array(moved, np.int16).reshape(len(images), -1)


@inline_kernel
def cell_at(state: np.ndarray, row: int, column: int) -> int:
    return HEADER + (row + 1) * state[ROW] + (column + 1) * CELL


@inline_kernel
def cell_of(state: np.ndarray, point: int) -> int:
    row = wide(np.uint32(point) // np.uint32(state[WIDTH]))
    return cell_at(state, row, point - row * state[WIDTH])


@inline_kernel
def around(state: np.ndarray, cell: int) -> tuple[int, int, int, int, int, int]:
    """A cell's neighbours, each of which touches the next."""
    left, right = min(state[ROW], state[SLANT]), max(state[ROW], state[SLANT])
    return cell + CELL, cell + right, cell + left, cell - CELL, cell - right, cell - left


@inline_kernel
def head_of(state: np.ndarray, stone: int) -> int:
    while state[stone + PARENT] != stone:
        stone = wide(state[stone + PARENT])
    return stone


@inline_kernel
def marks_with(state: np.ndarray, cell: int, colour: int) -> int:
    """The marks of the group that a stone on an empty cell would be part of."""
    marks = wide(state[cell + RIM])
    for beside in around(state, cell):
        if state[beside + COLOUR] == colour:
            marks |= state[head_of(state, beside) + MARKS]
    return marks


@kernel
def lay_out(state: np.ndarray, width: int, slant: int, turn: int) -> None:
    """A grid that is all wall. `slant` is -1 or 1: the column of the other neighbour beneath."""
    state[WIDTH], state[MOVER] = width, turn
    state[ROW], state[SLANT] = (width + 1) * CELL, (width + 1 + slant) * CELL
    state[VACANT] = cell_at(state, width + 1, 1)
    for cell in range(HEADER, state[VACANT], CELL):
        state[cell + COLOUR] = WALL


@kernel
def open_cell(state: np.ndarray, row: int, column: int, rim: int) -> None:
    cell, point = cell_at(state, row, column), row * state[WIDTH] + column
    state[cell + COLOUR], state[cell + POINT], state[cell + RIM] = EMPTY, point, rim
    state[cell + SLOT], state[state[VACANT] + state[VACANCIES]] = state[VACANCIES], point
    state[VACANCIES] += 1


@inline_kernel
def _put(state: np.ndarray, cell: int, colour: int, win: int) -> None:
    state[VACANCIES] -= 1
    slot, last = state[cell + SLOT], state[state[VACANT] + state[VACANCIES]]
    state[state[VACANT] + slot], state[cell_of(state, wide(last)) + SLOT] = last, slot

    state[cell + COLOUR], state[cell + PARENT], state[cell + MARKS] = (
        colour,
        cell,
        state[cell + RIM],
    )
    head = cell
    for beside in around(state, cell):
        if state[beside + COLOUR] == colour:
            older = head_of(state, beside)
            state[older + MARKS] |= state[head + MARKS]
            state[head + PARENT], head = older, older
    if win != NO_WIN:
        state[RESULT], state[ENDING], state[CHAIN] = colour, win, cell


@template
def set_up(state: np.ndarray, stones: np.ndarray, win_by: WinBy) -> bool:
    """False if both sides would have won."""
    is_possible = True
    for point in range(len(stones)):
        cell, colour = cell_of(state, point), wide(stones[point])
        if colour != EMPTY:
            win = win_by(state, cell, colour)
            is_possible &= win == NO_WIN or state[RESULT] != other(colour)
            _put(state, cell, colour, win)
    return is_possible


@template
def take_turn(state: np.ndarray, point: int, win_by: WinBy) -> None:
    cell, colour = cell_of(state, point), wide(state[MOVER])
    _put(state, cell, colour, win_by(state, cell, colour))
    state[MOVER] = other(colour)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    vacant = state[state[VACANT] :]
    count = state[VACANCIES] if state[RESULT] == ONGOING else 0
    for slot in range(count):
        moves[slot] = vacant[slot]
    return count


@kernel
def mover(state: np.ndarray) -> int:
    return state[MOVER]


@kernel
def result(state: np.ndarray) -> int:
    return state[RESULT]


@kernel
def ending(state: np.ndarray) -> int:
    return state[ENDING]


@kernel
def survey(state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    winner = head_of(state, wide(state[CHAIN])) if state[CHAIN] else 0
    for point in range(len(stones)):
        cell = cell_of(state, point)
        stones[point] = state[cell + COLOUR] % WALL
        chain[point] = stones[point] >= BLACK and head_of(state, cell) == winner


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return state[state[VACANT] + below(rng, state[VACANCIES])]


SHARED_KERNELS = legal, mover, result, ending, survey, rollout_move
