"""Games that end when one group reaches a goal's sides. Such a game needs no kernel of its own."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, DRAWN, ON, ONGOING, WHITE, other
from gonnect.games.kit.game import GraphGame
from gonnect.games.kit.goal_planes import observe_goals
from gonnect.games.kit.kernels import KERNELS
from gonnect.games.kit.planes import colour_of, fill, for_both, observe_landmarks, observe_position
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
    at,
    colour_at,
    count_of,
    end_game,
    goal_at,
    head_of,
    marks_with,
    put,
    set_up,
    vacant_points,
)


@inline_kernel
def goal_met(state: np.ndarray, marks: int, colour: int) -> int:
    """The first goal that a group with these marks meets, or NONE."""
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


@kernel
def observe_verdicts(state: np.ndarray, planes: np.ndarray) -> int:
    """Where each side's stone would win, if any can, and then where it would lose, likewise."""
    count = 0
    for loses in range(2):
        is_shown = False
        for goal in range(state[GOALS]):
            is_shown |= state[goal_at(goal, BLACK) + LOSES] == loses
        for side in range(2 * is_shown):
            colour, plane = colour_of(state, side), planes[count]
            fill(plane, 0)
            for point in vacant_points(state):
                goal = goal_met(state, marks_with(state, wide(point), colour), colour)
                if goal != NONE and state[goal_at(goal, colour) + LOSES] == loses:
                    plane[point] = ON
            count += 1
    return count


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        count += observe_landmarks(state, planes[count:])
        count += observe_verdicts(state, planes[count:])
        observe_goals(state, planes[count:], False)


class ReachingGame(GraphGame):
    """Its `endings` are one for each goal, in order, and then one for a full board if need be."""

    kernels: ClassVar[tuple[Callable[..., Any], ...]] = (*KERNELS, start, play, observe)

    def __init_subclass__(cls) -> None:
        effects = sorted({goal.loses for goal in cls.goals})
        cls.own_planes = sum((for_both("loses" if loses else "wins") for loses in effects), ())
        super().__init_subclass__()
