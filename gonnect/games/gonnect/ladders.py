"""Reading ladders: chases in which every move of the attacker gives atari.

It follows one line, so it is quick, and is sometimes wrong. That is enough for an input plane.
"""

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, copy_state, other
from gonnect.games.gonnect.go_board import (
    CELL,
    COLOUR,
    HEAD,
    HEADER,
    LIBERTIES,
    NEXT,
    NOWHERE,
    POINT,
    STONES,
    VACANT,
    breathes,
    capture_around,
    liberties,
    neighbours,
    place,
)

_LONGEST = 200


@kernel
def mark_ladders(
    state: np.ndarray, trial: np.ndarray, stones: np.ndarray, attacks: np.ndarray
) -> None:
    """Mark the groups of either colour that a ladder catches, and the moves that start one.

    A group with two liberties is attacked first, and one in atari moves first.
    """
    for head in range(HEADER, state[VACANT], CELL):
        if (state[head + HEAD] != head) | (state[head + LIBERTIES] > 2):
            continue
        is_caught = False
        if state[head + LIBERTIES] == 1:
            copy_state(state, trial)
            is_caught = _cannot_escape(trial, head)
        else:
            for liberty in _surroundings(state, head)[:2]:
                copy_state(state, trial)
                if _gives_atari(trial, liberty, head) and _cannot_escape(trial, head):
                    is_caught, attacks[state[liberty + POINT]] = True, ON
        stone = head
        for _ in range(state[head + STONES] * is_caught):
            stones[state[stone + POINT]] = ON
            stone = state[stone + NEXT]


@kernel
def _cannot_escape(state: np.ndarray, prey: int) -> bool:
    """Play the chase out, from where the group of `prey` is in atari and is to move."""
    for _ in range(_LONGEST):
        way_out, _, can_capture = _surroundings(state, prey)
        if can_capture:
            return False
        place(state, way_out, wide(state[prey + COLOUR]))
        if liberties(state, prey) != 2:
            return liberties(state, prey) < 2
        roomier, tighter, _ = _surroundings(state, prey)
        if _space(state, tighter) > _space(state, roomier):
            roomier, tighter = tighter, roomier
        is_open = breathes(state, roomier, other(state[prey + COLOUR]))
        if not _gives_atari(state, roomier if is_open else tighter, prey):
            return False
    return False


@inline_kernel
def _gives_atari(state: np.ndarray, cell: int, prey: int) -> bool:
    """Attack there, unless it is suicide."""
    attacker = other(state[prey + COLOUR])
    if not breathes(state, cell, attacker):
        return False
    place(state, cell, attacker)
    capture_around(state, cell)
    return liberties(state, prey) == 1


@inline_kernel
def _surroundings(state: np.ndarray, stone: int) -> tuple[int, int, bool]:
    """A group's first and last liberty, and whether it touches an enemy in atari."""
    first, last, can_capture = len(state), NOWHERE, False
    enemy = other(state[stone + COLOUR])
    for _ in range(state[state[stone + HEAD] + STONES]):
        for beside in neighbours(state, stone):
            is_empty = state[beside + COLOUR] == EMPTY
            first, last = min(first, beside if is_empty else first), max(last, beside * is_empty)
            can_capture |= (state[beside + COLOUR] == enemy) & (liberties(state, beside) == 1)
        stone = wide(state[stone + NEXT])
    return first, last, can_capture


@inline_kernel
def _space(state: np.ndarray, cell: int) -> int:
    empty = 0
    for beside in neighbours(state, cell):
        empty += state[beside + COLOUR] == EMPTY
    return empty
