"""Slither: slide a stone if you like, place one, and leave no two of yours joined only by a corner.

A turn is an empty point, or three steps: a stone, where it goes, and an empty point. The kernels
look ahead by a *change* to the mover's stones: one that is gone, one that has come, and one that is
placed, each of which may be NONE. The head of a group that is free to slide has a TALLY of 1.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, DRAWN, ON, WHITE, Wording, other
from gonnect.games.kit import OPPOSITE_SIDES, Graph, ReachingGame, kernels, reaching, square
from gonnect.games.kit import state as kit
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.state import (
    CHOSEN,
    CHOSEN_NEXT,
    MOVER,
    NONE,
    POINTS,
    STEPS,
    TALLY,
    WIDTH,
    at,
    colour_at,
)

ALL_SLIDE = kit.OWN
PASSES = 1
Change = tuple[int, int, int]


@inline_kernel
def _is_own(state: np.ndarray, change: Change, point: int) -> bool:
    gone, come, placed = change
    stays = (colour_at(state, point) == state[MOVER]) & (point != gone)
    return stays | (point == come) | (point == placed)


@kernel
def _bare_box(state: np.ndarray, change: Change) -> int:
    """The top left point of a box that the change leaves bare, or NONE."""
    width = wide(state[WIDTH])
    for point in change:
        row, column = point // width, point % width
        for top in range(max(row - 1, 0), min(row + 1, width - 1) if point != NONE else 0):
            for left in range(max(column - 1, 0), min(column + 1, width - 1)):
                box = top * width + left
                first, second = _is_own(state, change, box), _is_own(state, change, box + 1)
                below = _is_own(state, change, box + width)
                if first != second and second == below != _is_own(state, change, box + width + 1):
                    return box
    return NONE


@inline_kernel
def _may_place(state: np.ndarray, gone: int, come: int, point: int) -> bool:
    is_empty = point == gone or (point != come and kit.is_empty(state, point))
    return is_empty and _bare_box(state, (gone, come, point)) == NONE


@kernel
def _may_slide(state: np.ndarray, stone: int, target: int) -> bool:
    """Only if a placement can follow. If the slide leaves a box bare, that must be in the box."""
    width = wide(state[WIDTH])
    apart = max(abs(stone // width - target // width), abs(stone % width - target % width))
    if apart != 1 or not kit.is_empty(state, target):
        return False
    box = _bare_box(state, (stone, target, wide(NONE)))
    for index in range(state[POINTS] if box == NONE else 4):
        point = index if box == NONE else box + index // 2 * width + index % 2
        if _may_place(state, stone, target, point):
            return True
    return False


@inline_kernel
def _is_free(state: np.ndarray, point: int) -> bool:
    is_own = colour_at(state, point) == state[MOVER]
    return is_own and (state[ALL_SLIDE] | state[at(kit.head_of(state, point), TALLY)]) != 0


@kernel
def _may_begin(state: np.ndarray, point: int) -> bool:
    if not _is_free(state, point):
        return _may_place(state, NONE, NONE, point)
    for index in range(9):
        target = point + (index // 3 - 1) * state[WIDTH] + index % 3 - 1
        if 0 <= target < state[POINTS] and _may_slide(state, point, target):
            return True
    return False


@kernel
def _allows(state: np.ndarray, move: int) -> bool:
    if move == state[POINTS]:
        for point in range(0 if state[STEPS] else state[POINTS]):
            if _may_begin(state, point):
                return False
        return state[STEPS] == 0
    if state[STEPS] == 1:
        return _may_slide(state, state[CHOSEN], move)
    if state[STEPS] == 2:
        return _may_place(state, state[CHOSEN], state[CHOSEN_NEXT], move)
    return _may_begin(state, move)


@kernel
def _free_groups(state: np.ndarray) -> None:
    for point in range(state[POINTS]):
        state[at(point, TALLY)] = 0
    for point in range(state[POINTS]):
        for index in range(kit.degree(state, point) * (colour_at(state, point) == state[MOVER])):
            if colour_at(state, kit.neighbour(state, point, index)) == other(state[MOVER]):
                state[at(kit.head_of(state, point), TALLY)] = 1


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    kit.set_up(state, stones, turn)
    for stone in range(len(stones)):
        state[MOVER] = stones[stone]
        is_stone = BLACK <= stones[stone] <= WHITE
        if is_stone and _bare_box(state, (wide(NONE), wide(NONE), stone)) != NONE:
            return False
    state[MOVER] = turn
    _free_groups(state)
    return reaching.judge_all(state)


@kernel
def play(state: np.ndarray, move: int) -> None:
    colour, is_pass = wide(state[MOVER]), move == state[POINTS]
    if state[STEPS] == 1:
        kit.lift(state, state[CHOSEN])
        kit.occupy(state, move, colour)
        kit.regroup(state)
        state[CHOSEN_NEXT], state[STEPS], state[kit.IS_LAST_STEP] = move, 2, True
    elif not is_pass and colour_at(state, move) == colour:
        state[CHOSEN], state[STEPS], state[kit.HAS_PASSED] = move, 1, False
    else:
        if not is_pass:
            reaching.judge(state, kit.put(state, move, colour))
        elif state[kit.HAS_PASSED]:
            kit.end_game(state, DRAWN, PASSES, NONE)
        if state[STEPS]:
            reaching.judge(state, kit.head_of(state, state[CHOSEN_NEXT]))
        kit.end_turn(state)
        state[kit.HAS_PASSED] = is_pass
        _free_groups(state)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    reaching.observe(state, planes)
    if len(planes) > _STONES_PLANES:
        playable = planes[len(planes) - 1]
        fill(playable, 0)
        for point in range(state[POINTS]):
            playable[point] = ON * _allows(state, point)


_TURN = (
    "You may first slide a stone of yours one step, straight or diagonally, to an empty point. "
    "Then place a stone on any empty point. Pass only if you have no legal turn."
)
_BOXES = (
    "When your turn ends, any two of your stones that touch diagonally must share a neighbour of "
    "your colour. Only straight steps connect."
)


class Slither(ReachingGame):
    """By the advanced rules."""

    name = "slither"
    sizes = range(4, 20)
    standard_size = 9
    small_size = 6
    longest_turn = 3
    extra_moves = ("pass",)
    goals = (OPPOSITE_SIDES,)
    facts = "own_sides", "chosen", "passed", "last_step"
    last_planes = ("playable",)
    endings = "connection", "passes"
    kernels = (*ReachingGame.kernels, start, play, legal, rollout_move, observe)
    wording = Wording(
        goal="Black joins the top and the bottom. White joins the left and the right.",
        rules={
            "Turn": _TURN,
            "Slide": "A stone may slide only if its group is next to an enemy stone.",
            "Diagonals": _BOXES,
        },
        endings={"connection": "A chain joins its two sides.", "passes": "Neither can move."},
        setup="stones of one colour that touch diagonally share a neighbour of that colour",
    )

    def board(self) -> Graph:
        return square(self.size, upwards=True)

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move == self.point_count:
            return "only a player with no legal turn may pass"
        if state[STEPS] == 1:
            return "a stone slides one step to an empty point, and a legal placement must follow"
        if kit.is_empty(state, move):
            return "two of your stones would touch diagonally, and share no neighbour of yours"
        if state[STEPS] or colour_at(state, move) != state[MOVER]:
            return super().why_illegal(state, move)
        if _is_free(state, move):
            return "that stone has no legal slide"
        return "a stone may slide only if its group is next to an enemy stone"


_STONES_PLANES = len(Slither.position_planes())


class SlitherOriginal(Slither):
    name = "slither-original"
    title = "Slither (original)"
    wording = replace(Slither.wording, rules={"Turn": _TURN, "Diagonals": _BOXES})

    def own_fields(self) -> Mapping[int, int]:
        return {ALL_SLIDE: True}
