"""A Go board in a state row: groups with their liberties and edges, kept up to date by each move.

The state is a header, the cells, and a list of the vacant cells. The cells are the board with a
wall around it. Each is a run of fields, and is known by the offset of its first, so that
`state[cell + COLOUR]` reads one. One cell of each group, its head, holds the group's totals.
"""

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, other

# The header. ROW is the offset from a cell to the one beneath; VACANT is where the list begins.
SIZE, ROW, VACANT, VACANCIES, MOVER, KO, MOVES_LEFT, RESULT, ENDING, CHAIN, HEADER = range(11)
# A cell. NEXT links a group's stones in a ring; SLOT is an empty cell's place in the list.
COLOUR, POINT, SLOT, HEAD, NEXT, STONES, LIBERTIES, EDGES, CELL = range(9)

WALL = 3
NOWHERE = 0
TOP, BOTTOM, LEFT, RIGHT = 1, 2, 4, 8


@inline_kernel
def cell_at(state: np.ndarray, row: int, column: int) -> int:
    return HEADER + (row + 1) * state[ROW] + column * CELL


@inline_kernel
def neighbours(state: np.ndarray, cell: int) -> tuple[int, int, int, int]:
    return cell - state[ROW], cell - CELL, cell + CELL, cell + state[ROW]


@inline_kernel
def spans(edges: int) -> bool:
    return edges & (edges >> 1) & (TOP | LEFT) != 0


@inline_kernel
def liberties(state: np.ndarray, stone: int) -> int:
    """Those of its group."""
    return state[state[stone + HEAD] + LIBERTIES]


@inline_kernel
def breathes(state: np.ndarray, cell: int, colour: int) -> bool:
    """Whether a stone on this empty cell would have a liberty, once its captures are made."""
    has_air = False
    for beside in neighbours(state, cell):
        has_air |= state[beside + COLOUR] == EMPTY
    if has_air:
        return True
    for beside in neighbours(state, cell):
        in_atari = liberties(state, beside) == 1
        has_air |= state[beside + COLOUR] == (other(colour) if in_atari else colour)
    return has_air


@inline_kernel
def list_vacancy(state: np.ndarray, cell: int, slot: int) -> None:
    state[state[VACANT] + slot] = cell
    state[cell + SLOT] = slot


@inline_kernel
def vacate(state: np.ndarray, cell: int) -> None:
    state[cell + COLOUR] = EMPTY
    state[cell + HEAD] = NOWHERE
    list_vacancy(state, cell, state[VACANCIES])
    state[VACANCIES] += 1


@inline_kernel
def _add_liberty(state: np.ndarray, cell: int, change: int) -> None:
    """Tell each group beside a cell, once, that it gained or lost the cell as a liberty."""
    above, left, right, beneath = neighbours(state, cell)
    a, b = state[above + HEAD], state[left + HEAD]
    c, d = state[right + HEAD], state[beneath + HEAD]
    state[a + LIBERTIES] += change * (a != NOWHERE)
    state[b + LIBERTIES] += change * ((b != NOWHERE) & (b != a))
    state[c + LIBERTIES] += change * ((c != NOWHERE) & (c != a) & (c != b))
    state[d + LIBERTIES] += change * ((d != NOWHERE) & (d != a) & (d != b) & (d != c))


@inline_kernel
def _enrol(state: np.ndarray, stone: int, head: int) -> None:
    """Move a stone into a group, with those of its liberties that the group lacks."""
    for beside in neighbours(state, stone):
        if state[beside + COLOUR] == EMPTY:
            known = False
            for beyond in neighbours(state, beside):
                known |= state[beyond + HEAD] == head
            state[head + LIBERTIES] += not known
    state[stone + HEAD] = head


@inline_kernel
def _merge(state: np.ndarray, head: int, absorbed: int) -> int:
    """Join two groups, and return the head of the whole."""
    if state[absorbed + STONES] > state[head + STONES]:
        head, absorbed = absorbed, head
    stone = absorbed
    for _ in range(state[absorbed + STONES]):
        _enrol(state, stone, head)
        stone = state[stone + NEXT]
    state[head + NEXT], state[absorbed + NEXT] = state[absorbed + NEXT], state[head + NEXT]
    state[head + STONES] += state[absorbed + STONES]
    state[head + EDGES] |= state[absorbed + EDGES]
    return head


@inline_kernel
def edges_at(state: np.ndarray, cell: int) -> int:
    above, left, right, beneath = neighbours(state, cell)
    return (
        TOP * (state[above + COLOUR] == WALL)
        | BOTTOM * (state[beneath + COLOUR] == WALL)
        | LEFT * (state[left + COLOUR] == WALL)
        | RIGHT * (state[right + COLOUR] == WALL)
    )


@kernel
def place(state: np.ndarray, cell: int, colour: int) -> int:
    """Put a stone down without capturing, and return the head of its group."""
    state[VACANCIES] -= 1
    list_vacancy(state, state[state[VACANT] + state[VACANCIES]], state[cell + SLOT])
    _add_liberty(state, cell, -1)
    state[cell + COLOUR] = colour
    state[cell + HEAD] = state[cell + NEXT] = head = cell
    state[cell + STONES] = 1
    state[cell + EDGES] = edges_at(state, cell)
    state[cell + LIBERTIES] = 0
    for beside in neighbours(state, cell):
        state[cell + LIBERTIES] += state[beside + COLOUR] == EMPTY
    for beside in neighbours(state, cell):
        if (state[beside + COLOUR] == colour) & (state[beside + HEAD] != head):
            head = _merge(state, state[beside + HEAD], head)
    return head


@kernel
def _capture(state: np.ndarray, head: int) -> int:
    stone = head
    for _ in range(state[head + STONES]):
        vacate(state, stone)
        _add_liberty(state, stone, 1)
        stone = state[stone + NEXT]
    return state[head + STONES]


@inline_kernel
def capture_around(state: np.ndarray, cell: int) -> tuple[int, int]:
    """Take off what the stone on `cell` has left without liberties: how many, and one's cell."""
    captured, where = 0, NOWHERE
    for beside in neighbours(state, cell):
        is_enemy = state[beside + COLOUR] == other(state[cell + COLOUR])
        if is_enemy & (liberties(state, beside) == 0):
            captured += _capture(state, wide(state[beside + HEAD]))
            where = beside
    return captured, where
