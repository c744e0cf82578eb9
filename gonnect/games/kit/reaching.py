"""Games that end when one group reaches a goal's sides. Such a game needs no kernel of its own."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, DRAWN, EMPTY, ON, ONGOING, WHITE, other
from gonnect.games.kit.game import GraphGame
from gonnect.games.kit.goals import needed
from gonnect.games.kit.kernels import KERNELS
from gonnect.games.kit.planes.goals import is_one_short, observe_goals
from gonnect.games.kit.planes.position import (
    colour_of,
    fill,
    for_both,
    observe_landmarks,
    observe_position,
)
from gonnect.games.kit.state import (
    GOALS,
    LOSES,
    MARKS,
    MOVER,
    NEEDED,
    NONE,
    POINTS,
    RESULT,
    SPAN,
    VACANCIES,
    WAY_COUNT,
    WAYS,
    all_marks_with,
    at,
    colour_at,
    count_of,
    end_game,
    goal_at,
    head_of,
    put,
    set_up,
)


@inline_kernel
def goal_met(state: np.ndarray, marks: int, colour: int) -> int:
    """The first goal that a group with these marks meets, or NONE."""
    if marks & (marks - 1) == 0:  # Most groups have no two marks, which any goal here needs.
        return NONE
    for goal in range(state[GOALS]):
        record = np.uint32(goal_at(goal, colour))
        if count_of(marks & state[record + SPAN]) >= state[record + NEEDED]:
            for way in range(record + WAYS, record + WAYS + state[record + WAY_COUNT]):
                if marks & state[way] == state[way]:
                    return goal
            if state[record + WAY_COUNT] == 0:
                return goal
    return NONE


@inline_kernel
def judge(state: np.ndarray, head: int) -> None:
    """End the game if the group with this head meets a goal."""
    colour = colour_at(state, head)
    goal = goal_met(state, wide(state[at(head, MARKS)]), colour)
    if goal != NONE:
        end_game(
            state, other(colour) if state[goal_at(goal, colour) + LOSES] else colour, goal, head
        )


@kernel
def judge_all(state: np.ndarray) -> bool:
    """False if both players would have won."""
    for point in range(state[POINTS]):
        if BLACK <= colour_at(state, point) <= WHITE and head_of(state, point) == point:
            before = state[RESULT]
            judge(state, point)
            if before != ONGOING and before != state[RESULT]:
                return False
    return True


@inline_kernel
def draw_if_full(state: np.ndarray) -> None:
    """Its ending is the one after the goals'."""
    if state[VACANCIES] == 0 and state[RESULT] == ONGOING:
        end_game(state, DRAWN, wide(state[GOALS]), NONE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    set_up(state, stones, turn)
    is_possible = judge_all(state)
    draw_if_full(state)
    return is_possible


@kernel
def play(state: np.ndarray, move: int) -> None:
    colour = wide(state[MOVER])
    judge(state, put(state, move, colour))
    draw_if_full(state)
    state[MOVER] = other(colour)


@allocating_kernel
def _observe_verdicts_and_goals(state: np.ndarray, planes: np.ndarray) -> None:
    """First where each side's stone would win, if any can, and where it would lose, likewise."""
    can_win = can_lose = False
    for goal in range(state[GOALS]):
        can_win |= not state[goal_at(goal, BLACK) + LOSES]
        can_lose |= state[goal_at(goal, BLACK) + LOSES] != 0
    count = 2 * (can_win + can_lose)
    for plane in range(count):
        fill(planes[plane], 0)
    observe_goals(state, planes[count:], False)
    for side in range(2):
        if not is_one_short(state, planes[count:], side):
            continue
        colour = colour_of(state, side)
        marks = all_marks_with(state, colour)
        for point in range(state[POINTS]):
            goal = goal_met(state, marks[point], colour)
            if goal != NONE and colour_at(state, point) == EMPTY:
                planes[2 * can_win * state[goal_at(goal, colour) + LOSES] + side, point] = ON


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        count += observe_landmarks(state, planes[count:])
        _observe_verdicts_and_goals(state, planes[count:])


class ReachingGame(GraphGame):
    """Its `endings` are one for each goal, in order, and then one for a full board if need be."""

    kernels: ClassVar[tuple[Callable[..., Any], ...]] = (*KERNELS, start, play, observe)

    def __init_subclass__(cls) -> None:
        if any(needed(goal.of(colour)) < 2 for goal in cls.goals for colour in (BLACK, WHITE)):
            raise ValueError(f"each goal of {cls.name} must join two sides or more")
        effects = sorted({goal.loses for goal in cls.goals})
        cls.own_planes = sum((for_both("loses" if loses else "wins") for loses in effects), ())
        super().__init_subclass__()
