"""Onyx: a crossing on squares and triangles, with a capture across a square.

The lattice lies in the grid at 45°, so that each square's centre is beside its four corners.
"""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import product
from string import ascii_uppercase

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, CAPPED, EMPTY, NO_CAP, ON, ONGOING, WHITE, Wording, other
from gonnect.games.geometry import Geometry, Place, Spot
from gonnect.games.kit import Graph, ReachingGame, kernels, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import OPPOSITE_OWNERS, OPPOSITE_SIDES
from gonnect.games.kit.planes.position import colour_of, fill, for_both
from gonnect.games.kit.state import MOVER, NONE, colour_at, neighbour

CENTRE = 0  # Of the landmarks. The others tell the four kinds of corner apart.
MOVES_LEFT = kit.OWN
MOVE_CAP = 1  # Of the endings.
_PARITIES = {"even_even": (0, 0), "even_odd": (0, 1), "odd_even": (1, 0), "odd_odd": (1, 1)}


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    is_free = kit.is_empty(state, move)
    for corner in range(4 if is_free and kit.is_landmark(state, move, CENTRE) else 0):
        is_free &= kit.is_empty(state, neighbour(state, move, corner))
    return is_free


@kernel
def _is_crossed(state: np.ndarray, square: int, point: int, colour: int) -> bool:
    """Whether this colour on one corner of a square would capture the two beside it."""
    if not (kit.is_landmark(state, square, CENTRE) and kit.is_empty(state, square)):
        return False
    first = 0
    while neighbour(state, square, first) != point:
        first += 1
    for turn in range(1, 4):
        wanted = other(colour) if turn % 2 else colour
        if colour_at(state, neighbour(state, square, (first + turn) % 4)) != wanted:
            return False
    return True


@kernel
def _captures(state: np.ndarray, point: int, colour: int) -> bool:
    for index in range(kit.degree(state, point)):
        if _is_crossed(state, neighbour(state, point, index), point, colour):
            return True
    return False


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[MOVES_LEFT] = NONE if cap == NO_CAP else cap
    is_possible = reaching.start(state, size, stones, turn, cap)
    for point in range(len(stones)):
        is_possible &= stones[point] == EMPTY or not _captures(state, point, wide(stones[point]))
    return is_possible


@kernel
def play(state: np.ndarray, move: int) -> None:
    colour = wide(state[MOVER])
    kit.put(state, move, colour)
    for index in range(kit.degree(state, move)):
        square = neighbour(state, move, index)
        if _is_crossed(state, square, move, colour):
            for corner in range(4):
                if colour_at(state, neighbour(state, square, corner)) != colour:
                    kit.lift(state, neighbour(state, square, corner))
            kit.regroup(state)
    reaching.judge(state, kit.head_of(state, move))
    state[MOVES_LEFT] -= state[MOVES_LEFT] > 0
    if state[MOVES_LEFT] == 0 and state[kit.RESULT] == ONGOING:
        kit.end_game(state, CAPPED, MOVE_CAP, NONE)
    state[MOVER] = other(colour)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    reaching.observe(state, planes)
    if len(planes) > _FIRST_OWN:
        playable, own, theirs = planes[_FIRST_OWN], planes[_FIRST_OWN + 1], planes[_FIRST_OWN + 2]
        for plane in playable, own, theirs:
            fill(plane, 0)
        for point in kit.vacant_points(state):
            playable[point] = ON * _allows(state, wide(point))
            own[point] = ON * _captures(state, wide(point), colour_of(state, 0))
            theirs[point] = ON * _captures(state, wide(point), colour_of(state, 1))


class Onyx(ReachingGame):
    """Its points are (x, y) from the bottom left, and a centre has halves in both."""

    name = "onyx"
    sizes = range(4, 21, 2)
    standard_size = 12
    small_size = 6
    goals = (OPPOSITE_SIDES,)
    facts = ("own_sides",)
    landmarks = "centre", *_PARITIES
    last_planes = "playable", *for_both("captures")
    endings = "connection", "move-cap"
    kernels = (*ReachingGame.kernels, start, play, legal, rollout_move, observe)
    wording = Wording(
        goal="Black joins the top and the bottom. White joins the left and the right.",
        rules={
            "Connect": "Take turns to place a stone on an empty point, Black first. The centre of "
            "a square may be played only while its four corners are empty.",
            "Capture": "If your stone makes a square's corners black and white in turn, and its "
            "centre is empty, the two enemy stones come off. Two squares can capture at once.",
        },
        endings={
            "connection": "A chain joins its two sides.",
            "move-cap": "The game has gone on for so long that it is a draw.",
        },
        setup="no square with an empty centre has corners that are black and white in turn",
    )

    def board(self) -> Graph:
        last, letters = self.size - 1, ascii_uppercase
        names = {(x, y): f"{letters[x]}{y + 1}" for x, y in product(range(self.size), repeat=2)}
        named = {self._place(x, y): name for (x, y), name in names.items()}
        spots = {self._place(x, y): _spot(x, y) for x, y in names}
        pairs = [
            ((x, y), end) for x, y in names for end in ((x + 1, y), (x, y + 1)) if end in names
        ]
        edges = [(self._place(*one), self._place(*two)) for one, two in pairs]
        for x, y in product(range(last), repeat=2):
            box = [self._place(x + dx, y + dy) for dx, dy in ((0, 0), (1, 0), (1, 1), (0, 1))]
            if (x + y) % 2:
                centre = self._place(x + 0.5, y + 0.5)
                named[centre] = f"{letters[x : x + 2]}{y + 1}{y + 2}"
                spots[centre] = tuple(np.mean([spots[corner] for corner in box], 0).tolist())
                edges += [(centre, corner) for corner in box]
            else:
                edges.append((box[x % 2], box[x % 2 + 2]))
        span = range(self.size)
        labels = [(letters[x], (_spot(x, 0)[0], 1.1)) for x in span]
        labels += [(str(y + 1), (-1.1, _spot(0, y)[1])) for y in span]
        lines = (span, [last]), ([last], span), (span, [0]), ([0], span)
        kinds = {k: (span[x::2], span[y::2]) for k, (x, y) in _PARITIES.items()}
        graph = Graph(
            width=2 * self.size - 1,
            names=named,
            geometry=Geometry(dict(sorted(spots.items())), edges, "lines", False, labels=labels),
            landmarks={kind: self._places(*spans) for kind, spans in kinds.items()},
            naming=f"the points are A1 to {names[last, last]}, and a square's centre is like BC12",
        )
        centres = named.keys() - self._places(span, span)
        graph = graph.with_sides([self._places(*line) for line in lines], OPPOSITE_OWNERS)
        return graph.with_landmarks(centre=centres)

    def opening(self) -> Mapping[Place, int]:
        if self.size % 4:
            return {}
        ends, middle = (0, self.size - 1), (self.size // 2 - 1, self.size // 2)
        black, white = self._places(ends, middle), self._places(middle, ends)
        return dict.fromkeys(black, BLACK) | dict.fromkeys(white, WHITE)

    @property
    def move_cap(self) -> int:
        return 2 * self.area

    def parse_move(self, name: str) -> int:
        """A centre also as two of its corners, as in B1/C2. An x after a capture is passed over."""
        text = re.sub(r"(?<=\d)[x*]{1,2}$", "", str(name).strip(), flags=re.IGNORECASE)
        return super().parse_move(re.sub(r"^(\D)(\d+)/(\D)(\d+)$", r"\1\3\2\4", text))

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if kit.is_empty(state, move):
            return "a centre can be played only while its square's corners are empty"
        return super().why_illegal(state, move)

    def _place(self, x: float, y: float) -> Place:
        return int(x - y + self.size - 1), int(x + y)

    def _places(self, xs: Iterable[int], ys: Iterable[int]) -> list[Place]:
        return [self._place(x, y) for x, y in product(xs, ys)]


_FIRST_OWN = Onyx.planes.index("playable")


def _spot(x: int, y: int) -> Spot:
    """The squares are turned by 15°, each way in turn, which makes the triangles equilateral."""
    step, shift = math.cos(math.radians(15)), math.sin(math.radians(15)) / 2
    across, up = x * step + shift * (-1) ** y, y * step + shift * (-1) ** x
    return math.sqrt(2) * across, -math.sqrt(2) * up
