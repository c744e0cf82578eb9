"""Nex: Hex with grey stones, which serve neither player until they are converted."""

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, GREY, Wording
from gonnect.games.kit import Graph, ReachingGame, kernels, reaching, rhombus
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import OPPOSITE_SIDES
from gonnect.games.kit.state import CHOSEN, CHOSEN_NEXT, COLOUR, MOVER, POINTS, STEPS, VACANCIES

GREYS, STONES = kit.OWN, kit.OWN + 1  # Counts. STONES has a field for each colour after it.


@inline_kernel
def _can_convert(state: np.ndarray) -> bool:
    return state[GREYS] >= 2 and state[STONES + state[MOVER]] > 0


@inline_kernel
def _is_converting(state: np.ndarray) -> bool:
    return state[STEPS] == 2 or not state[kit.IS_LAST_STEP]


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    colour = kit.colour_at(state, move)
    if state[STEPS] == 2:
        return colour == state[MOVER] and move != state[CHOSEN] and move != state[CHOSEN_NEXT]
    if state[STEPS] == 1:
        return colour == (GREY if _is_converting(state) else EMPTY)
    if colour == EMPTY:
        return state[VACANCIES] >= 2 or not _can_convert(state)
    return colour == GREY and (state[VACANCIES] == 0 or _can_convert(state))


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    for colour in stones:
        state[GREYS if colour == GREY else STONES + colour] += 1
    kit.set_up(state, stones, turn)
    return reaching.judge_all(state)


@kernel
def play(state: np.ndarray, move: int) -> None:
    own, found = wide(state[MOVER]), kit.colour_at(state, move)
    is_last = state[kit.IS_LAST_STEP] or (
        state[STEPS] == 0 and (state[VACANCIES] == 1 if found == EMPTY else not _can_convert(state))
    )
    colour = GREY if state[kit.IS_LAST_STEP] else own
    state[GREYS] += (colour == GREY) - (found == GREY)
    if found == EMPTY:
        kit.occupy(state, move, colour)
    state[kit.at(move, COLOUR)] = colour
    if colour == own:
        kit.join_neighbours(state, move)
    elif found == own:
        kit.regroup(state)
    if is_last:
        state[STONES + own] += 1
        for point in move, wide(state[CHOSEN]), wide(state[CHOSEN_NEXT]):
            if 0 <= point < state[POINTS] and kit.colour_at(state, point) == own:
                reaching.judge(state, kit.head_of(state, point))
        kit.end_turn(state)
    else:
        state[CHOSEN + state[STEPS]] = move
        state[STEPS] += 1
        state[kit.IS_LAST_STEP] = found == EMPTY or state[STEPS] == 2


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


class Nex(ReachingGame):
    name = "nex"
    sizes = range(3, 14)
    standard_size = 11
    small_size = 6
    longest_turn = 3
    goals = (OPPOSITE_SIDES,)
    facts = "grey", "own_sides", "chosen", "last_step"
    endings = ("connection",)
    side_counts = (4,)
    kernels = (*ReachingGame.kernels, start, play, legal, rollout_move)
    wording = Wording(
        goal="Black joins the top and the bottom, and White the left and the right, as in Hex.",
        rules={
            "Place": "On your turn, either place a stone of your own and then a grey one, which "
            "serves neither player, on two empty cells; or convert.",
            "Convert": "Two grey stones become yours, and then one that was already yours "
            "becomes grey. A chain wins only when the turn is complete.",
            "The last cells": "If you can do neither, fill the last empty cell, or else take a "
            "grey stone for nothing.",
        },
        endings={"connection": "A chain joins its two sides."},
    )

    def board(self) -> Graph:
        return rhombus(self.size)

    def unordered(self, state: np.ndarray) -> np.ndarray:
        return np.array([kit.colour_at(state, move) == GREY for move in range(self.move_count)])

    def steps_in(self, turn: str) -> list[str]:
        """People also write a conversion with a star, and their own stone first."""
        steps = super().steps_in(turn.strip().removeprefix("*"))
        return [*steps[1:], steps[0]] if turn.strip().startswith("*") else steps

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        return (
            "a turn is two empty cells, for your stone and a grey one; or two grey stones to "
            "take, and one of your own to give up"
        )
