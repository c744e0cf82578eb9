"""Iris: two stones a turn, and the group that holds the most of the rim wins."""

from collections.abc import Mapping

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, Wording
from gonnect.games.geometry import Place
from gonnect.games.kit import Graph, ScoredGame, hexagon, kernels, scoring
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import rim
from gonnect.games.kit.scoring import BEST_GROUP, PASSING, SCORED_ENDINGS
from gonnect.games.kit.state import CHOSEN, IS_LAST_STEP, NONE, POINTS


@inline_kernel
def _is_rim(state: np.ndarray, point: int) -> bool:
    return state[kit.at(point, kit.RIM)] != 0


@inline_kernel
def _opposite(state: np.ndarray, point: int) -> int:
    return state[POINTS] - 1 - point


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    first = wide(state[CHOSEN])
    if not kit.is_empty(state, move):
        return move == state[POINTS] and first == NONE
    if first == NONE:
        return not (state[IS_LAST_STEP] and _is_rim(state, move))
    if _is_rim(state, first):
        return move == _opposite(state, first)
    return not _is_rim(state, move) and not kit.touches(state, first, move)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    area = state[kit.VACANCIES]
    scoring.start(state, size, stones, turn, cap)
    state[IS_LAST_STEP] = state[kit.VACANCIES] == area and turn == BLACK
    for point in range(len(stones)):
        if _is_rim(state, point) and stones[point] != stones[_opposite(state, point)]:
            return False
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    if move < state[POINTS]:
        scoring.place(state, move, wide(state[kit.MOVER]))
        if not state[IS_LAST_STEP]:
            state[CHOSEN], state[kit.STEPS], state[IS_LAST_STEP] = move, 1, True
            for point in kit.vacant_points(state):
                if _allows(state, wide(point)):
                    return
    scoring.finish_turn(state, move == state[POINTS])


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    """A stone on the rim is shown with the one that must follow it."""
    if state[CHOSEN] != NONE and _is_rim(state, wide(state[CHOSEN])):
        state = state.copy()
        scoring.place(state, _opposite(state, wide(state[CHOSEN])), wide(state[kit.MOVER]))
    scoring.observe(state, planes)


class Iris(ScoredGame):
    name = "iris"
    sizes = range(3, 9)
    standard_size = 7
    small_size = 4
    has_swap = False
    longest_turn = 2
    compares_groups = True
    facts = "chosen", "passed", "last_step"
    kernels = (*ScoredGame.kernels, start, play, legal, rollout_move, observe)
    wording = Wording(
        goal="Hold the most cells of the rim with one group.",
        rules={
            "Play": "Black opens with one stone, away from the rim. After that a turn is two "
            "stones: on opposite cells of the rim, or on inner cells that do not touch. An inner "
            f"stone goes alone if no second can follow it. {PASSING}",
            "Score": f"A group is worth the number of its stones on the rim. {BEST_GROUP}",
        },
        endings=SCORED_ENDINGS,
        setup="opposite cells of the rim are alike",
    )

    def board(self) -> Graph:
        return hexagon(self.size).drawn(marked=rim(self.size))

    def tallies(self) -> Mapping[Place, int]:
        return dict.fromkeys(rim(self.size), 1)

    def worth(self, count: int) -> int:
        return count

    def unordered(self, state: np.ndarray) -> np.ndarray:
        return np.arange(self.move_count) < self.point_count

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move < self.point_count and not kit.is_empty(state, move):
            return super().why_illegal(state, move)
        if state[CHOSEN] == NONE:
            return "the first stone of a game cannot be on the rim"
        return "a turn is two opposite cells of the rim, or two inner cells that do not touch"
