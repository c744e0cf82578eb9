"""The games of *Star's board: *Star, Double Star with two stones a turn, and Star-Y."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, WHITE, Wording, other
from gonnect.games.geometry import Place
from gonnect.games.kit import Goal, Graph, ReachingGame, ScoredGame, kernels, pentagon, scoring
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import RingCell
from gonnect.games.kit.state import IS_LAST_STEP, POINTS, VACANCIES

STONES_A_TURN = kit.OWN + 4
STAR = 2  # The cells of the outer ring that make a group a star.
_SCORING = (
    "A star is a group with two or more points of the outer ring, and owns them. Any other stone "
    "there is the opponent's. You score 1 for each such point that you own, 1 for owning three "
    "corners, and 2 for each star that you have fewer than your opponent, or -2 for each more. "
    "The higher score wins, or else the owner of more corners."
)


@kernel
def _standing(state: np.ndarray, colour: int) -> tuple[int, int]:
    """A colour's score so far, and its corners."""
    total = corners = 0
    for point in range(state[POINTS]):
        stone, sides = (
            kit.colour_at(state, point),
            kit.sides_in(state, state[kit.at(point, kit.RIM)]),
        )
        if BLACK <= stone <= WHITE:
            head = kit.head_of(state, point)
            is_star = scoring.count_at(state, head) >= STAR
            if sides and (stone if is_star else other(stone)) == colour:
                total, corners = total + 1, corners + (kit.count_of(sides) == 2)
            if is_star and head == point:
                total += -2 if stone == colour else 2
    return total + (corners >= 3), corners


@kernel
def score(state: np.ndarray, colour: int, values: np.ndarray) -> int:
    values[0] = _standing(state, colour)[0]
    return 1


@inline_kernel
def _judge(state: np.ndarray) -> None:
    if state[VACANCIES] == 0:
        winner = BLACK if _standing(state, BLACK) > _standing(state, WHITE) else WHITE
        scoring.end_with(state, winner, scoring.FULL_BOARD)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    area = state[VACANCIES]
    scoring.place_all(state, stones, turn)
    state[IS_LAST_STEP] = state[VACANCIES] == area and turn == BLACK
    _judge(state)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    kit.put(state, move, wide(state[kit.MOVER]))
    _judge(state)
    if state[IS_LAST_STEP] or state[STONES_A_TURN] == 1 or state[VACANCIES] == 0:
        kit.end_turn(state)
    else:
        state[kit.STEPS], state[IS_LAST_STEP] = 1, True


def _board(rings: int) -> Graph:
    def name(cell: RingCell) -> str:
        ring, side, offset = cell
        return f"{'*STAR'[side]}{ring % 10}{offset}"

    naming = (
        f"a point is a side (one of *STAR), a ring from 1 to {rings % 10} and an offset, as S10"
    )
    return pentagon(range(1, rings + 1), name, naming)


class StarStar(ScoredGame):
    """Its size is the number of rings."""

    name = "star-star"
    title = "*Star"
    sizes = range(2, 11)
    standard_size = 10
    small_size = 4
    extra_moves = ()
    facts: ClassVar[tuple[str, ...]] = ()
    landmarks = "seam", "corners"
    endings = ("full-board",)
    kernels = (*ScoredGame.kernels, kernels.legal, start, play, score)
    wording = Wording(
        goal="Own much of the outer ring, with few groups.",
        rules={
            "Play": "Take turns to place a stone on an empty point, Black first, until the board "
            "is full. The five points around the centre all touch one another.",
            "Score": _SCORING,
        },
        endings={"full-board": scoring.SCORED_ENDINGS["full-board"]},
    )

    def board(self) -> Graph:
        board = _board(self.size)
        corners = [next(iter(side)) for side in board.sides]
        outer = {place for side in board.sides for place in side}
        return board.with_landmarks(corners=corners).drawn(marked=outer)

    def tallies(self) -> Mapping[Place, int]:
        return {place: 1 for side in self.graph.sides for place in side}

    def worth(self, count: int) -> int:
        """What a group adds to its player's lead, but for the corners. Only the planes use it."""
        return count - 4 if count >= STAR else -count

    def own_fields(self) -> Mapping[int, int]:
        return {**super().own_fields(), STONES_A_TURN: self.longest_turn}


class DoubleStar(StarStar):
    name = "double-star"
    title = "Double Star"
    has_swap = False
    longest_turn = 2
    facts = ("last_step",)
    wording = replace(
        StarStar.wording,
        rules={
            "Play": "Black opens with one stone. After that a turn is two stones, on any empty "
            "points, until the board is full. The five points around the centre all touch.",
            "Score": _SCORING,
        },
    )

    def unordered(self, state: np.ndarray) -> np.ndarray:
        return np.ones(self.move_count, bool)


class StarY(ReachingGame):
    name = "star-y"
    sizes = range(2, 11)
    standard_size = 10
    small_size = 4
    goals = (Goal("sides", [{side, (side + 1) % 5, (side + 3) % 5} for side in range(5)]),)
    landmarks = ("seam",)
    endings = "connection", "full-board"
    side_counts = (5,)
    wording = Wording(
        goal="With one chain, touch two neighbouring sides and the side opposite their corner.",
        rules={
            "Connect": "Take turns to place a stone on an empty point, Black first. You win when a "
            "chain of yours touches two neighbouring sides and the one opposite their corner.",
            "The bridge": "The five points around the centre all touch one another.",
        },
        endings={"connection": "A chain touches three such sides.", "full-board": "It is a draw."},
        setup="only one side can have won",
    )

    def board(self) -> Graph:
        return _board(self.size)
