"""Chameleon: Hex in which the players own sides, and either may play a stone of either colour.

A turn is two steps: a cell, and then the stone's colour.
"""

from functools import cached_property

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, EMPTY, GREY, ON, ONGOING, WHITE, Wording, other
from gonnect.games.kit import Goal, Graph, GraphGame, kernels, rhombus
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import BOTTOM, LEFT, RIGHT, TOP
from gonnect.games.kit.planes.goals import observe_goals
from gonnect.games.kit.planes.position import fill, observe_position
from gonnect.games.kit.state import CHOSEN, MOVER, NONE, POINTS, STEPS, VIEWER

STONES = "black", "white"
VERDICTS = tuple(f"{stone}_{verdict}" for stone in STONES for verdict in ("wins", "loses"))


@inline_kernel
def _winner_by(state: np.ndarray, marks: int) -> int:
    """A group that joins both pairs of sides is the mover's."""
    for player in wide(state[MOVER]), other(state[MOVER]):
        if marks & kit.sides_of(state, player) == kit.sides_of(state, player):
            return player
    return ONGOING


@inline_kernel
def _judge(state: np.ndarray, stone: int) -> None:
    winner = _winner_by(state, kit.marks_of(state, stone))
    if winner != ONGOING:
        kit.end_game(state, winner, 0, stone)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    kit.set_up(state, stones, other(turn))  # Whoever made this position moved last.
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            _judge(state, point)
    state[MOVER], state[VIEWER] = turn, BLACK
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    if move < state[POINTS]:
        state[CHOSEN], state[STEPS] = move, 1
    else:
        _judge(state, kit.put(state, wide(state[CHOSEN]), BLACK + move - state[POINTS]))
        kit.end_turn(state)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    if state[CHOSEN] == NONE:
        return kernels.legal(state, moves)
    moves[0], moves[1] = state[POINTS], state[POINTS] + 1
    return 2


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


@inline_kernel
def _allows(state: np.ndarray, move: int) -> bool:
    return move >= state[POINTS] if state[STEPS] else kit.is_empty(state, move)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        for stone in BLACK, WHITE:
            wins, loses = planes[count], planes[count + 1]
            fill(wins, 0)
            fill(loses, 0)
            marks = kit.all_marks_with(state, stone)
            for point in kit.vacant_points(state):
                winner = _winner_by(state, marks[point])
                wins[point] = ON * (winner == state[MOVER])
                loses[point] = ON * (winner == other(state[MOVER]))
            count += 2
        observe_goals(state, planes[count:], state[MOVER] == WHITE)


class Chameleon(GraphGame):
    name = "chameleon"
    sizes = range(3, 20)
    standard_size = 11
    small_size = 6
    extra_moves = STONES
    longest_turn = 2
    # The planes show the mover's pair of sides first, for black stones and then for white.
    goals = Goal("home", [{TOP, BOTTOM}]), Goal("away", [{LEFT, RIGHT}])
    facts = "own_sides", "chosen"
    own_planes = VERDICTS
    endings = ("connection",)
    kernels = (*kernels.KERNELS, start, play, legal, rollout_move, observe)
    wording = Wording(
        goal="Join your two sides with a chain of either colour. The opener has top and bottom.",
        rules={
            "Play": "Take turns to place a black or a white stone, as you choose, on an empty "
            "cell. The player called Black owns the top and the bottom, and White the other sides.",
            "Connect": "A chain of one colour that joins a player's two sides wins for that "
            "player, whoever made it. If it joins both pairs at once, the mover wins.",
        },
        endings={"connection": "A chain joins the winner's two sides."},
    )

    def board(self) -> Graph:
        return rhombus(self.size)

    @cached_property
    def symmetries(self) -> np.ndarray:
        """Hex's, and from an empty board the same again with the stones' colours exchanged."""
        plain = super().symmetries
        if self.opening():
            return plain
        return np.concatenate([plain, np.hstack([plain[:, :-2], plain[:, :-3:-1]])])

    @cached_property
    def plane_symmetries(self) -> np.ndarray:
        planes = np.array([[0, 1, 2, 3, 4], [0, 2, 1, 3, 4]], np.int16)
        return np.repeat(planes, 2, 0)[: len(self.symmetries)]

    @cached_property
    def colour_symmetries(self) -> np.ndarray:
        colours = [EMPTY, BLACK, WHITE, GREY], [EMPTY, WHITE, BLACK, GREY]
        return np.repeat(np.array(colours, np.int8), 2, 0)[: len(self.symmetries)]

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if (move < self.point_count) == bool(state[STEPS]):
            return "a turn is a cell and then a colour, as in B2,white"
        return super().why_illegal(state, move)
