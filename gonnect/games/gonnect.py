"""Gonnect: Go's captures, no passing, won by joining opposite sides.

The state is a header, the cells, and a list of the vacant cells. The cells are the board with a
wall around it. Each is a run of fields, and is known by the offset of its first, so that
`state[cell + COLOUR]` reads one. One cell of each group, its head, holds the group's totals.
"""

from collections.abc import Sequence
from functools import cached_property
from types import MappingProxyType

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.games.contract import BLACK, CAPPED, EMPTY, ON, ONGOING, WHITE, Game
from gonnect.games.distances import FAR, nearness, spread
from gonnect.randomness import below

# The header. ROW is the offset from a cell to the one beneath; VACANT is where the list begins.
SIZE, ROW, VACANT, VACANCIES, MOVER, KO, MOVES_LEFT, RESULT, ENDING, CHAIN, HEADER = range(11)
# A cell. NEXT links a group's stones in a ring; SLOT is an empty cell's place in the list.
COLOUR, POINT, SLOT, HEAD, NEXT, STONES, LIBERTIES, EDGES, CELL = range(9)

WALL = 3
NOWHERE = 0
TOP, BOTTOM, LEFT, RIGHT = 1, 2, 4, 8
CONNECTION, NO_MOVE, MOVE_CAP = range(3)

PLANES = (
    *("board", "own", "opponent", "ko"),
    *("liberties_1", "liberties_2", "liberties_3", "liberties_4_or_more"),
    *("own_legal", "opponent_legal", "own_wins", "opponent_wins"),
    *(f"{side}_to_{e}" for side in ("own", "opponent") for e in ("top", "bottom", "left", "right")),
    *(f"{side}_path_{axis}" for side in ("own", "opponent") for axis in ("down", "across")),
)
BOARD_PLANE, OWN_PLANE, OPPONENT_PLANE, KO_PLANE, LIBERTY_PLANES = range(5)
LEGAL_PLANES, WIN_PLANES = PLANES.index("own_legal"), PLANES.index("own_wins")
DISTANCE_PLANES, PATH_PLANES = PLANES.index("own_to_top"), PLANES.index("own_path_down")


@inline_kernel
def _cell(state: np.ndarray, row: int, column: int) -> int:
    return HEADER + (row + 1) * state[ROW] + column * CELL


@inline_kernel
def _neighbours(state: np.ndarray, cell: int) -> tuple[int, int, int, int]:
    return cell - state[ROW], cell - CELL, cell + CELL, cell + state[ROW]


@inline_kernel
def _other(colour: int) -> int:
    return BLACK + WHITE - colour


@inline_kernel
def _spans(edges: int) -> bool:
    return edges & (TOP | BOTTOM) == TOP | BOTTOM or edges & (LEFT | RIGHT) == LEFT | RIGHT


@inline_kernel
def _breathes(state: np.ndarray, cell: int, colour: int) -> bool:
    """Whether a stone on this empty cell would have a liberty, once its captures are made."""
    breathes = False
    for beside in _neighbours(state, cell):
        breathes |= state[beside + COLOUR] == EMPTY
    if breathes:
        return True
    for beside in _neighbours(state, cell):
        in_atari = state[state[beside + HEAD] + LIBERTIES] == 1
        breathes |= state[beside + COLOUR] == (_other(colour) if in_atari else colour)
    return breathes


@inline_kernel
def _is_legal(state: np.ndarray, cell: int) -> bool:
    return cell != state[KO] and _breathes(state, cell, state[MOVER])


@inline_kernel
def _list_vacancy(state: np.ndarray, cell: int, slot: int) -> None:
    state[state[VACANT] + slot] = cell
    state[cell + SLOT] = slot


@inline_kernel
def _vacate(state: np.ndarray, cell: int) -> None:
    state[cell + COLOUR] = EMPTY
    state[cell + HEAD] = NOWHERE
    _list_vacancy(state, cell, state[VACANCIES])
    state[VACANCIES] += 1


@inline_kernel
def _add_liberty(state: np.ndarray, cell: int, change: int) -> None:
    """Tell each group beside a cell, once, that it gained or lost the cell as a liberty."""
    above, left, right, beneath = _neighbours(state, cell)
    a, b = state[above + HEAD], state[left + HEAD]
    c, d = state[right + HEAD], state[beneath + HEAD]
    state[a + LIBERTIES] += change * (a != NOWHERE)
    state[b + LIBERTIES] += change * ((b != NOWHERE) & (b != a))
    state[c + LIBERTIES] += change * ((c != NOWHERE) & (c != a) & (c != b))
    state[d + LIBERTIES] += change * ((d != NOWHERE) & (d != a) & (d != b) & (d != c))


@inline_kernel
def _enrol(state: np.ndarray, stone: int, head: int) -> None:
    """Move a stone into a group, with those of its liberties that the group lacks."""
    for beside in _neighbours(state, stone):
        if state[beside + COLOUR] == EMPTY:
            known = False
            for beyond in _neighbours(state, beside):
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
def _edges_at(state: np.ndarray, cell: int) -> int:
    above, left, right, beneath = _neighbours(state, cell)
    return (
        TOP * (state[above + COLOUR] == WALL)
        | BOTTOM * (state[beneath + COLOUR] == WALL)
        | LEFT * (state[left + COLOUR] == WALL)
        | RIGHT * (state[right + COLOUR] == WALL)
    )


@kernel
def _place(state: np.ndarray, cell: int, colour: int) -> int:
    """Put a stone down without capturing, and return the head of its group."""
    state[VACANCIES] -= 1
    _list_vacancy(state, state[state[VACANT] + state[VACANCIES]], state[cell + SLOT])
    _add_liberty(state, cell, -1)
    state[cell + COLOUR] = colour
    state[cell + HEAD] = state[cell + NEXT] = head = cell
    state[cell + STONES] = 1
    state[cell + EDGES] = _edges_at(state, cell)
    state[cell + LIBERTIES] = 0
    for beside in _neighbours(state, cell):
        state[cell + LIBERTIES] += state[beside + COLOUR] == EMPTY
    for beside in _neighbours(state, cell):
        if (state[beside + COLOUR] == colour) & (state[beside + HEAD] != head):
            head = _merge(state, state[beside + HEAD], head)
    return head


@kernel
def _capture(state: np.ndarray, head: int) -> int:
    stone = head
    for _ in range(state[head + STONES]):
        _vacate(state, stone)
        _add_liberty(state, stone, 1)
        stone = state[stone + NEXT]
    return state[head + STONES]


@inline_kernel
def _finish(state: np.ndarray, outcome: int, how: int) -> None:
    state[RESULT], state[ENDING] = outcome, how


@inline_kernel
def _lose_if_stuck(state: np.ndarray) -> None:
    for slot in range(state[VACANCIES]):
        if _is_legal(state, state[state[VACANT] + slot]):
            return
    _finish(state, _other(state[MOVER]), NO_MOVE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[SIZE], state[MOVER], state[MOVES_LEFT] = size, turn, cap
    state[ROW] = (size + 1) * CELL
    state[VACANT] = _cell(state, size + 1, 0)
    for cell in range(HEADER, state[VACANT], CELL):
        state[cell + COLOUR] = WALL
    for point in range(size * size):
        cell = _cell(state, point // size, point % size)
        state[cell + POINT] = point
        _vacate(state, cell)
    for point in range(size * size):
        if stones[point] != EMPTY:
            head = _place(state, _cell(state, point // size, point % size), int(stones[point]))
            if _spans(state[head + EDGES]):
                if state[RESULT] == _other(stones[point]):
                    return False
                _finish(state, stones[point], CONNECTION)
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + HEAD] == cell:
            if state[cell + LIBERTIES] == 0:
                return False
            if _spans(state[cell + EDGES]):
                state[CHAIN] = cell
    if state[RESULT] == ONGOING:
        _lose_if_stuck(state)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    colour = np.int64(state[MOVER])
    row = np.uint32(move) // np.uint32(state[SIZE])
    cell = _cell(state, np.int64(row), move - np.int64(row) * state[SIZE])
    head = _place(state, cell, colour)
    captured, last_captured = 0, NOWHERE
    for beside in _neighbours(state, cell):
        group = np.int64(state[beside + HEAD])
        if (state[beside + COLOUR] == _other(colour)) & (state[group + LIBERTIES] == 0):
            captured += _capture(state, group)
            last_captured = beside
    # Only a lone stone that took one stone can be taken back to restore the position.
    is_ko = captured == 1 and state[head + STONES] == 1 and state[head + LIBERTIES] == 1
    state[KO] = last_captured if is_ko else NOWHERE
    state[MOVER] = _other(colour)

    if _spans(state[head + EDGES]):
        state[CHAIN] = head
        _finish(state, colour, CONNECTION)
    else:
        _lose_if_stuck(state)
    if state[MOVES_LEFT] > 0:
        state[MOVES_LEFT] -= 1
        if state[MOVES_LEFT] == 0 and state[RESULT] == ONGOING:
            _finish(state, CAPPED, MOVE_CAP)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    count = 0
    if state[RESULT] == ONGOING:
        for slot in range(state[VACANCIES]):
            cell = state[state[VACANT] + slot]
            moves[count] = state[cell + POINT]
            count += _is_legal(state, cell)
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
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + COLOUR] != WALL:
            stones[state[cell + POINT]] = state[cell + COLOUR]
            chain[state[cell + POINT]] = NOWHERE != state[CHAIN] == state[cell + HEAD]


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    """Uniformly random, but into the mover's own eye only when nothing else is legal."""
    eye = NOWHERE
    for untried in range(state[VACANCIES], 0, -1):
        slot = below(rng, untried)
        cell = state[state[VACANT] + slot]
        if _is_legal(state, cell):
            is_eye = True
            for beside in _neighbours(state, cell):
                colour = state[beside + COLOUR]
                is_eye &= (colour == state[MOVER]) | (colour == WALL)
            if not is_eye:
                return state[cell + POINT]
            eye = cell
        _list_vacancy(state, state[state[VACANT] + untried - 1], slot)
        _list_vacancy(state, cell, untried - 1)
    return state[eye + POINT]


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    _observe_stones(state, planes)
    if len(planes) > LIBERTY_PLANES:
        _observe_tactics(state, planes)
    if len(planes) > DISTANCE_PLANES:
        _observe_distances(state, planes)


@kernel
def _observe_stones(state: np.ndarray, planes: np.ndarray) -> None:
    size, own = state[SIZE], state[MOVER]
    planes[BOARD_PLANE] = ON
    planes[KO_PLANE] = 0
    if state[KO] != NOWHERE:
        planes[KO_PLANE, state[state[KO] + POINT]] = ON
    for row in range(size):
        colours = state[_cell(state, row, 0) + COLOUR :]
        mine, theirs = planes[OWN_PLANE, row * size :], planes[OPPONENT_PLANE, row * size :]
        for column in range(size):
            mine[column] = ON * (colours[column * CELL] == own)
            theirs[column] = ON * (colours[column * CELL] == _other(own))


@kernel
def _observe_tactics(state: np.ndarray, planes: np.ndarray) -> None:
    for plane in range(LIBERTY_PLANES, DISTANCE_PLANES):
        planes[plane] = 0
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + HEAD] != NOWHERE:
            liberties = min(state[state[cell + HEAD] + LIBERTIES], 4)
            planes[LIBERTY_PLANES + liberties - 1, state[cell + POINT]] = ON
    for side, colour in enumerate((np.int64(state[MOVER]), _other(state[MOVER]))):
        for slot in range(state[VACANCIES]):
            cell = state[state[VACANT] + slot]
            if (side == 1 or cell != state[KO]) and _breathes(state, cell, colour):
                edges = _edges_at(state, cell)
                for beside in _neighbours(state, cell):
                    is_friend = state[beside + COLOUR] == colour
                    edges |= state[state[beside + HEAD] + EDGES] * is_friend
                planes[LEGAL_PLANES + side, state[cell + POINT]] = ON
                planes[WIN_PLANES + side, state[cell + POINT]] = ON * _spans(edges)


@allocating_kernel
def _observe_distances(state: np.ndarray, planes: np.ndarray) -> None:
    """For each side, the stones it needs to join a point to each edge, and to both of an axis."""
    size = np.int64(state[SIZE])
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
            if len(planes) > PATH_PLANES:
                path_plane = planes[PATH_PLANES + axis, row * size :]
                for column in range(size):
                    path_plane[column] = nearness(near[column] + far[column] - step[column])


class Gonnect(Game):
    name = "gonnect"
    sizes = range(3, 20)
    standard_size = 13
    endings = ("connection", "no-move", "cap")
    planes = PLANES
    feature_sets = MappingProxyType(
        {
            "stones": LIBERTY_PLANES,
            "tactics": DISTANCE_PLANES,
            "distances": PATH_PLANES,
            "all": len(PLANES),
        }
    )
    kernels = MappingProxyType(
        {
            function.__name__: function
            for function in (
                *(start, play, legal, mover, result, ending),
                *(observe, survey, rollout_move),
            )
        }
    )

    @property
    def on_board(self) -> np.ndarray:
        return np.ones((self.size, self.size), bool)

    @property
    def state_length(self) -> int:
        return HEADER + (self.size + 2) * (self.size + 1) * CELL + self.size**2

    @property
    def move_cap(self) -> int:
        return 4 * self.size**2

    @cached_property
    def symmetries(self) -> np.ndarray:
        points = np.arange(self.size**2, dtype=np.int16).reshape(self.shape)
        return np.array([np.rot90(g, k).ravel() for g in (points, points.T) for k in range(4)])

    @property
    def column_names(self) -> Sequence[str]:
        return "ABCDEFGHJKLMNOPQRST"[: self.size]

    @property
    def row_names(self) -> Sequence[str]:
        return [str(row) for row in range(self.size, 0, -1)]

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        row, column = divmod(move, self.size)
        cell = HEADER + ((row + 1) * (self.size + 1) + column) * CELL
        if state[cell + COLOUR] != EMPTY:
            return "the point is occupied"
        if cell == state[KO]:
            return "ko forbids taking back at once, which would restore the last position"
        return "suicide is not allowed, and the stone's group would have no liberty"
