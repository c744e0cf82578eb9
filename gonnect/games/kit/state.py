"""The state of a game on a graph: stones on points, and groups that know what they touch.

It is a header, the goals, a record for each point of the grid, the list of vacant points, and then
whatever a game adds. A *mark* is a bit for a part of the board: first its sides, then its
landmarks. A group is a tree, whose head holds all of its marks and the sum of its tallies.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, template, wide
from gonnect.games.contract import BLACK, EMPTY, WHITE, other

# The header. These fields describe the board, and never change.
WIDTH, POINTS, MOVES, SIDES, LANDMARKS, FACTS, GOALS = range(7)
SLANT = 7  # On a lattice of hexagons, the column of the other neighbour beneath: ±1. Else 0.
BLACKS_SIDES, WHITES_SIDES = 8, 9
# These describe the position. MOVER and RESULT are colours here, whatever the seats.
MOVER, RESULT, ENDING, VACANCIES, IS_REVERSED, HAS_PASSED = range(10, 16)
CHAIN = 16  # A stone of the group that decided the game.
VIEWER = 17  # The colour whose stones the planes call own, if it is not the mover's.
TIE_WINNER = 18
# The turn that is under way: its steps so far, whether the next ends it, and two points it chose.
STEPS, IS_LAST_STEP, CHOSEN, CHOSEN_NEXT = range(19, 23)
OWN = 23  # The first of five fields for a game's own use.

# A goal has a record for each colour. It is met by NEEDED of the marks in SPAN, and if it lists
# ways, only by all the marks of one of them. RANKS is the count of its planes of distances.
NEEDED, SPAN, RANKS, LOSES, WAY_COUNT, WAYS = range(6)
FIRST_GOAL, MOST_GOALS, MOST_WAYS = OWN + 5, 3, 8
GOAL = WAYS + MOST_WAYS
HEADER = FIRST_GOAL + 2 * MOST_GOALS * GOAL

# A point. SLOT is its place in the list of vacant points, or NONE off the board. RIM holds its
# own marks. Its neighbours run clockwise, six on a lattice. The wall, point POINTS, fills the gaps.
COLOUR, SLOT, PARENT, RIM, MARKS, TALLY, DEGREE, NEIGHBOURS = range(8)
MOST_NEIGHBOURS, MOST_MARKS = 9, 15
RECORD = NEIGHBOURS + MOST_NEIGHBOURS

WALL = 4
NONE = -1
_BITS = np.array([number.bit_count() for number in range(256)], np.uint8)


@inline_kernel
def at(point: int, field: int) -> int:
    """The index of a point's field. It is unsigned, which spares numba a test for negative ones."""
    return np.uint32(HEADER + point * RECORD + field)  # type: ignore[return-value]


@inline_kernel
def goal_at(goal: int, colour: int) -> int:
    return FIRST_GOAL + (2 * goal + colour - BLACK) * GOAL


@inline_kernel
def count_of(marks: int) -> int:
    return wide(_BITS[np.uint8(marks)] + _BITS[np.uint8(marks >> 8)])


@inline_kernel
def colour_at(state: np.ndarray, point: int) -> int:
    return wide(state[at(point, COLOUR)])


@inline_kernel
def is_empty(state: np.ndarray, move: int) -> bool:
    """False for a move that is no point."""
    return move < state[POINTS] and colour_at(state, move) == EMPTY


@inline_kernel
def degree(state: np.ndarray, point: int) -> int:
    return wide(state[at(point, DEGREE)])


@inline_kernel
def neighbour(state: np.ndarray, point: int, index: int) -> int:
    return wide(state[at(point, NEIGHBOURS + index)])


@inline_kernel
def touches(state: np.ndarray, one: int, two: int) -> bool:
    is_found = False
    for index in range(degree(state, one)):
        is_found |= neighbour(state, one, index) == two
    return is_found


@inline_kernel
def is_landmark(state: np.ndarray, point: int, landmark: int) -> bool:
    return state[at(point, RIM)] >> (state[SIDES] + landmark) & 1 != 0


@inline_kernel
def sides_in(state: np.ndarray, marks: int) -> int:
    return marks & ((1 << state[SIDES]) - 1)


@inline_kernel
def sides_of(state: np.ndarray, colour: int) -> int:
    return wide(state[BLACKS_SIDES] if colour == BLACK else state[WHITES_SIDES])


@inline_kernel
def _slot_at(state: np.ndarray, slot: int) -> int:
    return at(state[POINTS] + 1, slot)


@inline_kernel
def vacant(state: np.ndarray, slot: int) -> int:
    """The empty point with this number, below VACANCIES."""
    return wide(state[_slot_at(state, slot)])


@template
def vacant_points(state: np.ndarray) -> np.ndarray:
    return state[_slot_at(state, 0) : _slot_at(state, wide(state[VACANCIES]))]


@template
def own_table(state: np.ndarray) -> np.ndarray:
    """What a game added to the state."""
    return state[_slot_at(state, state[POINTS]) :]


@inline_kernel
def head_of(state: np.ndarray, stone: int) -> int:
    while state[at(stone, PARENT)] != stone:
        stone = wide(state[at(stone, PARENT)])
    return stone


@inline_kernel
def marks_of(state: np.ndarray, stone: int) -> int:
    return wide(state[at(head_of(state, stone), MARKS)])


@inline_kernel
def marks_with(state: np.ndarray, point: int, colour: int) -> int:
    """The marks of the group that a stone on an empty point would be part of."""
    marks = wide(state[at(point, RIM)])
    for index in range(degree(state, point)):
        near = neighbour(state, point, index)
        if colour_at(state, near) == colour:
            marks |= marks_of(state, near)
    return marks


@allocating_kernel
def all_marks_with(state: np.ndarray, colour: int) -> np.ndarray:
    """`marks_with` for every empty point at once, which is several times faster."""
    marks = np.empty(state[POINTS] + 1, np.int16)
    for point in range(len(marks)):
        marks[point] = state[at(point, RIM)]
    for stone in range(state[POINTS]):
        if colour_at(state, stone) == colour:
            reached = marks_of(state, stone)
            for index in range(degree(state, stone) if reached else 0):
                marks[np.uint32(neighbour(state, stone, index))] |= reached
    return marks


@inline_kernel
def join(state: np.ndarray, head: int, stone: int) -> int:
    """Make one group of that with this head and that of a stone. Returns its head."""
    older = head_of(state, stone)
    if older != head:
        state[at(older, MARKS)] |= state[at(head, MARKS)]
        state[at(older, TALLY)] += state[at(head, TALLY)]
        state[at(head, PARENT)] = older
    return older


@inline_kernel
def join_neighbours(state: np.ndarray, stone: int) -> int:
    head, colour = head_of(state, stone), colour_at(state, stone)
    for index in range(MOST_NEIGHBOURS):  # A loop of a fixed length is unrolled.
        if index == 6 and degree(state, stone) <= 6:
            break
        near = neighbour(state, stone, index)
        if colour_at(state, near) == colour:
            head = join(state, head, near)
    return head


@inline_kernel
def occupy(state: np.ndarray, point: int, colour: int) -> None:
    """Place a stone that joins nothing."""
    state[VACANCIES] -= 1
    slot, last = wide(state[at(point, SLOT)]), vacant(state, wide(state[VACANCIES]))
    state[_slot_at(state, slot)], state[at(last, SLOT)] = last, slot
    state[at(point, COLOUR)] = colour


@inline_kernel
def put(state: np.ndarray, point: int, colour: int) -> int:
    """Place a stone, and return the head of its group."""
    occupy(state, point, colour)
    return join_neighbours(state, point)


@kernel
def lift(state: np.ndarray, stone: int) -> None:
    """Take a stone off. The groups are wrong until `regroup`."""
    slot = wide(state[VACANCIES])
    state[at(stone, COLOUR)], state[at(stone, SLOT)] = EMPTY, slot
    state[_slot_at(state, slot)] = stone
    state[VACANCIES] += 1


@kernel
def regroup(state: np.ndarray) -> None:
    """Find the groups anew from the stones. It does not mend their tallies."""
    for point in range(state[POINTS]):
        state[at(point, PARENT)], state[at(point, MARKS)] = point, state[at(point, RIM)]
    for point in range(state[POINTS]):
        if BLACK <= colour_at(state, point) <= WHITE:
            join_neighbours(state, point)


@kernel
def set_up(state: np.ndarray, stones: np.ndarray, turn: int) -> None:
    """Place the stones of a `start`, and judge nothing."""
    state[MOVER] = turn
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            occupy(state, point, wide(stones[point]))
    regroup(state)


@inline_kernel
def end_turn(state: np.ndarray) -> None:
    state[MOVER] = other(state[MOVER])
    state[STEPS], state[IS_LAST_STEP], state[HAS_PASSED] = 0, False, False
    state[CHOSEN] = state[CHOSEN_NEXT] = NONE


@inline_kernel
def end_game(state: np.ndarray, result: int, ending: int, chain: int) -> None:
    """`chain` is a stone of the group that decided it, or NONE."""
    state[RESULT], state[ENDING], state[CHAIN] = result, ending, chain


@inline_kernel
def open_contract(state: np.ndarray) -> None:
    """Until it is taken nobody has a colour, and the planes show the board as Black sees it."""
    state[VIEWER] = BLACK


@inline_kernel
def is_contract_open(state: np.ndarray) -> bool:
    return state[VIEWER] != EMPTY


@inline_kernel
def take_contract(state: np.ndarray) -> None:
    """The mover becomes Black, and the other player moves next as White."""
    state[IS_REVERSED], state[VIEWER], state[MOVER] = state[MOVER] == WHITE, EMPTY, BLACK
    end_turn(state)
