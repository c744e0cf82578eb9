"""TwixT: pegs a knight's move apart are linked, unless a link lies across the way.

Each point's neighbours are in the order of `JUMPS`. The game's own table has three rows by point,
with a bit for each jump: the links, and the jumps that are barred to Black and to White.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, template, wide
from gonnect.games.batch import NOBODY_WINS
from gonnect.games.contract import BLACK, DRAWN, EMPTY, ON, ONGOING, WHITE, Wording, other
from gonnect.games.geometry import Place
from gonnect.games.kit import Graph, GraphGame, grid, kernels, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import OPPOSITE_OWNERS, OPPOSITE_SIDES, four_sides
from gonnect.games.kit.planes.goals import measure, write_goal
from gonnect.games.kit.planes.position import colour_of, for_both, observe_position
from gonnect.games.kit.state import MOVER, POINTS, WIDTH, at, colour_at, neighbour

JUMPS = (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)  # Clockwise.
LINKS = 0  # The table's first row. The others have their colours' numbers.
BARS_OWN = kit.OWN  # Whether a player's own links may not cross either.
NO_HOLE = 1
_GOAL_PLANES = len(OPPOSITE_SIDES.planes) // 2


def _crossings(jump: Place) -> list[tuple[int, int, int]]:
    """The links across one from the origin, each from both ends: a row, a column and a jump."""

    def parts(start: complex, step: complex, one: complex, two: complex) -> bool:
        return ((one - start) * step.conjugate()).imag * ((two - start) * step.conjugate()).imag < 0

    end, found = complex(*jump), []
    for row, column, (number, step) in product(range(-3, 4), range(-3, 4), enumerate(JUMPS)):
        start, across = complex(row, column), complex(*step)
        if parts(0, end, start, start + across) and parts(start, across, 0, end):
            found.append((row, column, number))
    return found


_CROSSINGS = np.array([_crossings(jump) for jump in JUMPS])


@template
def _row(state: np.ndarray, row: int) -> np.ndarray:
    return kit.own_table(state)[row * (state[POINTS] + 1) :]


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    forbidden = kit.sides_of(state, other(state[MOVER]))
    return kit.is_empty(state, move) and not state[at(move, kit.RIM)] & forbidden


@kernel
def _link(state: np.ndarray, peg: int, jump: int) -> None:
    colour, links, width = colour_at(state, peg), _row(state, LINKS), wide(state[WIDTH])
    links[peg] |= 1 << jump
    links[neighbour(state, peg, jump)] |= 1 << (jump + 4) % 8
    for down, across, barred in _CROSSINGS[jump]:
        row, column = peg // width + down, peg % width + across
        if 0 <= row < width and 0 <= column < width:
            _row(state, other(colour))[row * width + column] |= 1 << barred
            _row(state, colour)[row * width + column] |= state[BARS_OWN] << barred


@kernel
def _place(state: np.ndarray, peg: int, colour: int) -> None:
    kit.occupy(state, peg, colour)
    head = peg
    for jump in range(len(JUMPS)):
        near = neighbour(state, peg, jump)
        if colour_at(state, near) == colour and not _row(state, colour)[peg] >> jump & 1:
            _link(state, peg, jump)
            head = kit.join(state, head, near)
    reaching.judge(state, head)


@kernel
def _hand_over(state: np.ndarray, colour: int) -> None:
    state[MOVER] = colour
    for point in kit.vacant_points(state):
        if _allows(state, wide(point)):
            return
    if state[kit.RESULT] == ONGOING:
        kit.end_game(state, DRAWN, NO_HOLE, kit.NONE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    """It adds to the pegs that the state holds, in reading order."""
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            state[MOVER] = stones[point]
            if not _allows(state, point):
                return False
            _place(state, point, wide(stones[point]))
    _hand_over(state, turn)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    _place(state, move, wide(state[MOVER]))
    _hand_over(state, other(state[MOVER]))


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@allocating_kernel
def _can_connect(state: np.ndarray, colour: int) -> bool:
    """Whether it could link its sides if it got every hole that is left."""
    own, theirs = kit.sides_of(state, colour), kit.sides_of(state, other(colour))
    linked, bars, first_side = _row(state, LINKS), _row(state, colour), own & -own
    is_met, waiting = np.zeros(state[POINTS] + 1, np.bool_), np.empty(state[POINTS], np.int16)
    count = 0
    for hole in range(state[POINTS]):
        if state[at(hole, kit.RIM)] & first_side:
            waiting[count], is_met[hole] = hole, True
            count += 1
    while count:
        count -= 1
        hole = wide(waiting[count])
        if state[at(hole, kit.RIM)] & (own ^ first_side):
            return True
        for jump in range(len(JUMPS)):
            near = neighbour(state, hole, jump)
            is_open = colour_at(state, near) == EMPTY and not state[at(near, kit.RIM)] & theirs
            if is_met[near] or not (is_open or colour_at(state, near) == colour):
                continue
            can_link = (is_open or colour_at(state, hole) == EMPTY) and not bars[hole] >> jump & 1
            if can_link or linked[hole] >> jump & 1:
                waiting[count], is_met[near] = near, True
                count += 1
    return False


@kernel
def forced_win(state: np.ndarray) -> int:
    return -1 if _can_connect(state, BLACK) or _can_connect(state, WHITE) else NOBODY_WINS


@kernel
def links(state: np.ndarray, ends: np.ndarray) -> int:
    count = 0
    for peg in range(state[POINTS]):
        for jump in range(len(JUMPS) // 2):
            if _row(state, LINKS)[peg] >> jump & 1:
                ends[2 * count], ends[2 * count + 1] = peg, neighbour(state, peg, jump)
                count += 1
    return count


@kernel
def _write_bits(bits: np.ndarray, planes: np.ndarray, mask: np.ndarray) -> None:
    for jump in range(len(JUMPS)):
        plane = planes[jump]
        for point in range(len(plane)):
            plane[point] = mask[point] & ON * (bits[point] >> jump & 1)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count, jumps = observe_position(state, planes), len(JUMPS)
    for side in range(2):
        _write_bits(_row(state, LINKS), planes[count + side * jumps :], planes[1 + side])
    for side in range(2 if len(planes) > count + 2 * jumps else 0):
        colour = colour_of(state, side)
        bars, goal = _row(state, colour), state[kit.goal_at(0, colour) :]
        _write_bits(bars, planes[count + (2 + side) * jumps :], planes[0])
        own, theirs = kit.sides_of(state, colour), kit.sides_of(state, other(colour))
        first = count + 4 * jumps + side * _GOAL_PLANES
        write_goal(state, planes[first:], measure(state, colour, own, theirs, bars), goal, goal[:0])


class _Holes(Graph):
    @cached_property
    def neighbours(self) -> dict[Place, list[Place | None]]:
        around = {(r, c): [(r + down, c + over) for down, over in JUMPS] for r, c in self.names}
        return {hole: [p if p in self.names else None for p in around[hole]] for hole in around}


_PEGS = (
    "Take turns to place a peg in an empty hole, Black first, but not on the opponent's sides. "
    "Only links connect. If the player to move has no hole left, the game is a draw."
)


class Twixt(GraphGame):
    """By the paper-and-pencil rules."""

    name = "twixt"
    title = "TwixT"
    sizes = range(5, 27)
    standard_size = 24
    small_size = 10
    goals = (OPPOSITE_SIDES,)
    facts = ("own_sides",)
    own_planes = for_both(*(f"barred_{jump}" for jump in range(len(JUMPS))))
    endings = "connection", "no-hole"
    sets_up_in_order = True
    kernels = (*kernels.KERNELS, start, play, legal, rollout_move, forced_win, links, observe)
    wording = Wording(
        goal="Black links the top row to the bottom. White links the left column to the right.",
        rules={
            "Pegs": _PEGS,
            "Links": "A new peg is linked to each of yours a knight's move away, unless an enemy "
            "link lies across. Your own links may cross, which does not join them.",
        },
        endings={"connection": "Links join two sides.", "no-hole": "The mover has no hole left."},
        setup="no peg stands on the opponent's sides",
    )

    @classmethod
    def position_planes(cls) -> tuple[str, ...]:
        return *super().position_planes(), *for_both(*(f"link_{n}" for n in range(len(JUMPS))))

    def board(self) -> Graph:
        on_board = np.ones((self.size, self.size), bool)
        on_board[:: self.size - 1, :: self.size - 1] = False
        board = _Holes(**vars(grid(on_board, 0)))
        edges = [(p, q) for p, near in board.neighbours.items() for q in near if q and p < q]
        board = board.drawn(edges=edges, look="holes")
        return board.with_sides(four_sides(on_board), OPPOSITE_OWNERS)

    def own_table(self) -> np.ndarray:
        return np.zeros(len([LINKS, BLACK, WHITE]) * (self.size**2 + 1), np.int16)

    @cached_property
    def plane_symmetries(self) -> np.ndarray:
        """A mirror turns each link into one of another direction."""
        table, centre = super().plane_symmetries, self.graph.point((2, 2))
        for row, mapping in zip(table, self.symmetries, strict=True):
            ends = [mapping[self.graph.point((2 + r, 2 + c))] for r, c in JUMPS]
            images = np.transpose(np.divmod(ends, self.size)) - divmod(mapping[centre], self.size)
            links = row[-2 * len(JUMPS) :].reshape(2, -1)
            links[:] = links[:, [JUMPS.index(tuple(image)) for image in images.tolist()]]
        return table

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        return "the hole is on the opponent's side" if kit.is_empty(state, move) else "it has a peg"


class TwixtBoxed(Twixt):
    """By the rules in the box, but that no link is ever lifted."""

    name = "twixt-boxed"
    title = "TwixT (boxed)"
    wording = replace(
        Twixt.wording,
        rules={
            "Pegs": _PEGS,
            "Links": "A new peg is linked to each of yours a knight's move away, unless any link "
            "lies across, be it your own. Links are never lifted.",
        },
    )

    def own_fields(self) -> Mapping[int, int]:
        return {BARS_OWN: True}
