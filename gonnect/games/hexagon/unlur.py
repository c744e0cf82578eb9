"""Unlur: Black needs a Y and White only a line, so the players first bid in stones for Black."""

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.games.contract import BLACK, Wording, other
from gonnect.games.hexagon.cross import LINES, YS
from gonnect.games.kit import Goal, Graph, ReachingGame, hexagon, kernels, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.state import MOVER, POINTS, is_contract_open


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    if not is_contract_open(state):
        return kit.is_empty(state, move)
    return move == state[POINTS] or (kit.is_empty(state, move) and not state[kit.at(move, kit.RIM)])


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    area = state[kit.VACANCIES]
    is_possible = reaching.start(state, size, stones, turn, cap)
    if state[kit.VACANCIES] == area and turn == BLACK:
        kit.open_contract(state)
    return is_possible


@kernel
def play(state: np.ndarray, move: int) -> None:
    if not is_contract_open(state):
        reaching.play(state, move)
    elif move == state[POINTS]:
        kit.take_contract(state)
    else:
        kit.put(state, move, BLACK)
        state[MOVER] = other(state[MOVER])


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


class Unlur(ReachingGame):
    name = "unlur"
    sizes = range(3, 12)
    standard_size = 8
    small_size = 4
    has_swap = False
    extra_moves = ("pass",)
    goals = Goal("goal", black=YS, white=LINES), Goal("foul", black=LINES, white=YS, loses=True)
    facts = "is_black", "contract_open"
    endings = "goal", "foul"
    side_counts = (6,)
    kernels = (*ReachingGame.kernels, start, play, legal, rollout_move)
    wording = Wording(
        goal="Black joins three sides, no two of them neighbours. White joins two opposite sides.",
        rules={
            "Contract": "At first nobody has a colour. Take turns to place a black stone away from "
            "the rim, until one of you passes. That player is Black, and White moves next.",
            "Goals": "Then each places a stone of their own on any empty cell. Black wins with a "
            "Y: a chain on three sides, no two of which are neighbours. White wins with a line: a "
            "chain on two opposite sides. A corner is on two sides.",
            "Fouls": "You lose if you make your opponent's shape without making your own.",
        },
        endings={
            "goal": "A chain reaches its goal.",
            "foul": "A chain makes the opponent's shape, and so loses.",
        },
        setup="only one side can have won",
    )

    def board(self) -> Graph:
        return hexagon(self.size)

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move == self.point_count:
            return "the contract has been taken"
        if kit.is_empty(state, move):
            return "the rim cannot be played until someone has passed"
        return super().why_illegal(state, move)
