"""Bobina: a loop of your own and grey stones wins, and playing grey is a bid for the tie-break."""

from collections.abc import Mapping

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, EMPTY, GREY, ONGOING, WHITE, Wording, other
from gonnect.games.geometry import Place
from gonnect.games.kit import AnyOf, Goal, Graph, GraphGame, hexagon, kernels, loops
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import rim
from gonnect.games.kit.planes.goals import observe_goals
from gonnect.games.kit.planes.position import colour_of, for_both, observe_position
from gonnect.games.kit.state import CHAIN, MOVER, NONE, POINTS, RESULT, STEPS, TIE_WINNER, at

LOOP, FULL_BOARD = range(2)


@inline_kernel
def _tree(colour: int) -> int:
    """Grey stones are in groups of both colours. Tallies are not needed, so White's use that."""
    return kit.PARENT if colour == BLACK else kit.TALLY


@kernel
def _place(state: np.ndarray, point: int, stone: int, mover: int) -> None:
    for colour in other(mover), mover:  # A loop for both is the mover's.
        if stone & colour and loops.closes_loop(state, point, colour, _tree(colour)):
            kit.end_game(state, colour, LOOP, point)
    kit.occupy(state, point, stone)
    for colour in BLACK, WHITE:
        state[at(point, _tree(colour))] = point
        for index in range(6):
            near = kit.neighbour(state, point, index)
            if stone & colour and loops.is_friend(state, near, colour):
                state[at(loops.head_in(state, near, _tree(colour)), _tree(colour))] = point
    if stone != GREY and state[TIE_WINNER] == EMPTY:
        state[TIE_WINNER] = other(stone)
    if state[kit.VACANCIES] == 0 and state[RESULT] == ONGOING:
        kit.end_game(state, wide(state[TIE_WINNER]), FULL_BOARD, NONE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    """In a set-up, Black is taken to have played its own colour first, if it has any."""
    state[MOVER] = turn
    for colour in GREY, BLACK, WHITE:
        for point in range(len(stones)):
            if stones[point] == colour:
                _place(state, point, colour, other(turn))
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    if move == state[POINTS]:
        state[STEPS] = 1
    else:
        _place(state, move, GREY if state[STEPS] else wide(state[MOVER]), wide(state[MOVER]))
        kit.end_turn(state)


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    return kit.is_empty(state, move) or (move == state[POINTS] and state[STEPS] == 0)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


@kernel
def survey(state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    kernels.survey(state, stones, chain)
    winner, tree = wide(state[RESULT]), _tree(wide(state[RESULT]))
    for point in range(len(stones) if state[CHAIN] != NONE else 0):
        chain[point] = loops.is_friend(state, point, winner) and (
            loops.head_in(state, point, tree) == loops.head_in(state, wide(state[CHAIN]), tree)
        )


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        for side in range(2):
            colour = colour_of(state, side)
            loops.observe_loops(state, planes[count:], colour, _tree(colour))
            count += len(loops.LOOP_FACTS)
        observe_goals(state, planes[count:], False)


class Bobina(GraphGame):
    name = "bobina"
    sizes = range(3, 11)
    standard_size = 7
    small_size = 5
    has_swap = False
    extra_moves = ("grey",)
    longest_turn = 2
    goals = (Goal("rim", AnyOf(1)),)  # It decides nothing, but no loop crosses a chain from there.
    facts = "grey", "wins_ties", "loses_ties", "mid_turn"
    own_planes = for_both(*loops.LOOP_FACTS)
    endings = "loop", "full-board"
    kernels = (*kernels.KERNELS, start, play, legal, survey, observe)
    wording = Wording(
        goal="Close a loop of your own stones and grey ones.",
        rules={
            "Play": "The corners start grey. Take turns to place a stone on an empty cell: one of "
            "your own, or a grey one, which serves both players.",
            "Loops": "You win with a loop around at least one cell, whatever is on it, of your own "
            "and grey stones in any mix. A stone that closes a loop for both wins for its mover.",
            "Tie-break": "If the board fills, the first to have played their own colour loses.",
        },
        endings={
            "loop": "The winner has a loop.",
            "full-board": "The board is full, and the first to play their own colour loses.",
        },
    )

    def board(self) -> Graph:
        return hexagon(self.size)

    def opening(self) -> Mapping[Place, int]:
        return dict.fromkeys(rim(self.size)[:: self.size - 1], GREY)

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move == self.point_count:
            return "a cell must follow, as in grey,B2"
        return super().why_illegal(state, move)
