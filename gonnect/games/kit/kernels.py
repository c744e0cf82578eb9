"""Kernels of the contract that serve most games on a graph, and templates for the others."""

from collections.abc import Callable

import numpy as np

from gonnect.compiled import inline_kernel, kernel, template, wide
from gonnect.games.contract import BLACK, EMPTY, ONGOING, WHITE, other
from gonnect.games.kit.state import (
    CHAIN,
    ENDING,
    IS_REVERSED,
    MOVER,
    MOVES,
    NONE,
    RESULT,
    SLOT,
    STEPS,
    VACANCIES,
    at,
    colour_at,
    head_of,
    vacant,
    vacant_points,
)
from gonnect.randomness import below

Allows = Callable[[np.ndarray, int], bool]
"""A game's kernel for whether a move is legal in a game that goes on."""


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    """Every empty point."""
    count = state[VACANCIES] if state[RESULT] == ONGOING else 0
    points = vacant_points(state)
    for slot in range(count):
        moves[slot] = points[slot]
    return count


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return vacant(state, below(rng, state[VACANCIES]))


@template
def list_allowed(state: np.ndarray, moves: np.ndarray, allows: Allows) -> int:
    """The body of a `legal`."""
    count = 0
    for move in range(state[MOVES] if state[RESULT] == ONGOING else 0):
        if allows(state, move):
            moves[count] = move
            count += 1
    return count


@template
def draw_allowed(state: np.ndarray, rng: np.ndarray, allows: Allows) -> int:
    """The body of a `rollout_move`. It gives NONE where faulty rules leave no move."""
    tries = 30 * state[MOVES]
    for attempt in range(tries + state[MOVES]):
        move = below(rng, state[MOVES]) if attempt < tries else attempt - tries
        if allows(state, move):
            return move
    return NONE


@inline_kernel
def _seat_of(state: np.ndarray, colour: int) -> int:
    return other(colour) if state[IS_REVERSED] and BLACK <= colour <= WHITE else colour


@kernel
def mover(state: np.ndarray) -> int:
    return _seat_of(state, wide(state[MOVER]))


@kernel
def result(state: np.ndarray) -> int:
    return _seat_of(state, wide(state[RESULT]))


@kernel
def ending(state: np.ndarray) -> int:
    return state[ENDING]


@kernel
def is_mid_turn(state: np.ndarray) -> int:
    return state[STEPS]


@kernel
def is_reversed(state: np.ndarray) -> int:
    return state[IS_REVERSED]


@kernel
def survey(state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    head = NONE if state[CHAIN] == NONE else head_of(state, wide(state[CHAIN]))
    for point in range(len(stones)):
        stones[point] = EMPTY if state[at(point, SLOT)] == NONE else colour_at(state, point)
        chain[point] = stones[point] != EMPTY and head_of(state, point) == head


KERNELS = legal, rollout_move, mover, result, ending, is_mid_turn, is_reversed, survey
