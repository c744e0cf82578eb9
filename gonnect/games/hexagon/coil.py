"""Coil: Black needs a loop and White must stop it, so the players first bid in stones for Black."""

from collections.abc import Mapping

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, EMPTY, ONGOING, WHITE, Wording
from gonnect.games.geometry import Place
from gonnect.games.kit import AnyOf, Goal, Graph, GraphGame, hexagon, kernels, loops
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import rim
from gonnect.games.kit.planes.goals import observe_goals
from gonnect.games.kit.planes.position import observe_position
from gonnect.games.kit.state import MOVER, PARENT, POINTS, STEPS, is_contract_open
from gonnect.games.turns import END

LOOP, FULL_BOARD = range(2)
MOST_BID = 3


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    if not is_contract_open(state):
        return kit.is_empty(state, move)
    if move >= state[POINTS]:  # The pass, or the end of a turn that is under way.
        return (move > state[POINTS]) == (state[STEPS] > 0)
    return kit.is_empty(state, move) and loops.friends_of(state, move, BLACK) == 0


@kernel
def _place(state: np.ndarray, point: int, colour: int) -> None:
    if colour == BLACK and loops.closes_loop(state, point, BLACK, PARENT):
        kit.end_game(state, BLACK, LOOP, point)
    kit.put(state, point, colour)
    if state[kit.VACANCIES] == 0 and state[kit.RESULT] == ONGOING:
        kit.end_game(state, WHITE, FULL_BOARD, kit.NONE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[MOVER], is_opening = turn, turn == BLACK
    for point in range(len(stones)):
        is_corner = kit.count_of(wide(state[kit.at(point, kit.RIM)])) == 2
        is_opening &= stones[point] == (BLACK if is_corner else EMPTY)
        if stones[point] != EMPTY:
            _place(state, point, wide(stones[point]))
    if is_opening:
        kit.open_contract(state)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    if move == state[POINTS]:
        kit.take_contract(state)
        return
    is_bid = is_contract_open(state) and move < state[POINTS]
    if move < state[POINTS]:
        _place(state, move, BLACK if is_bid else wide(state[MOVER]))
    state[STEPS] += 1
    state[kit.IS_LAST_STEP] = state[STEPS] == MOST_BID - 1
    if not is_bid or state[STEPS] == MOST_BID:
        kit.end_turn(state)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        loops.observe_loops(state, planes[count:], BLACK, PARENT)
        observe_goals(state, planes[count + len(loops.LOOP_FACTS) :], False)


class Coil(GraphGame):
    name = "coil"
    sizes = range(4, 13)
    standard_size = 7
    small_size = 4
    has_swap = False
    extra_moves = "pass", END
    longest_turn = MOST_BID
    goals = (Goal("rim", AnyOf(1)),)  # It decides nothing, but what reaches the rim is safe.
    facts = "is_black", "contract_open", "mid_turn", "last_step"
    own_planes = tuple(f"black_{fact}" for fact in loops.LOOP_FACTS)
    endings = "loop", "full-board"
    kernels = (*kernels.KERNELS, start, play, legal, rollout_move, observe)
    wording = Wording(
        goal="Black closes a loop. White fills the board before that.",
        rules={
            "Contract": "The corners start black, and nobody has a colour. Take turns to place one "
            "to three black stones that touch no other, until one of you passes. That player is "
            "Black, and White moves next.",
            "Goals": "Then each places one stone of their own on any empty cell. Black wins with "
            "a loop around at least one cell, whatever is on it. White wins if the board fills.",
        },
        endings={"loop": "Black closes a loop.", "full-board": "The board is full, with no loop."},
    )

    def board(self) -> Graph:
        return hexagon(self.size)

    def opening(self) -> Mapping[Place, int]:
        return dict.fromkeys(rim(self.size)[:: self.size - 1], BLACK)

    @property
    def move_cap(self) -> int:
        return 2 * self.area

    def unordered(self, state: np.ndarray) -> np.ndarray:
        return np.arange(self.move_count) < self.point_count

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move < self.point_count and not kit.is_empty(state, move):
            return super().why_illegal(state, move)
        if not is_contract_open(state):
            return "the contract has been taken"
        return "until someone passes, a turn is one to three stones that touch no other"
