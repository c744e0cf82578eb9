"""Reading ladders: chases in which every move of the attacker gives atari.

It follows one line, so it is quick, and is sometimes wrong. That is enough for an input plane.
"""

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, copy_state
from gonnect.games.go_board import (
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
    other,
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
        if state[head + HEAD] != head or state[head + LIBERTIES] > 2:
            continue
        is_caught = False
        if state[head + LIBERTIES] == 1:
            copy_state(state, trial)
            is_caught = _cannot_escape(trial, head)
        else:
            for liberty in _two_liberties(state, head):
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
        if _can_capture(state, prey):
            return False
        place(state, _two_liberties(state, prey)[0], wide(state[prey + COLOUR]))
        if liberties(state, prey) != 2:
            return liberties(state, prey) < 2
        roomier, tighter = _two_liberties(state, prey)
        if _space(state, tighter) > _space(state, roomier):
            roomier, tighter = tighter, roomier
        is_open = breathes(state, roomier, other(state[prey + COLOUR]))
        if not _gives_atari(state, roomier if is_open else tighter, prey):
            return False
    return False


@kernel
def _gives_atari(state: np.ndarray, cell: int, prey: int) -> bool:
    """Attack there, unless it is suicide."""
    attacker = other(state[prey + COLOUR])
    if not breathes(state, cell, attacker):
        return False
    place(state, cell, attacker)
    capture_around(state, cell)
    return liberties(state, prey) == 1


@kernel
def _can_capture(state: np.ndarray, stone: int) -> bool:
    """Whether its group touches an enemy in atari."""
    enemy = other(state[stone + COLOUR])
    for _ in range(state[state[stone + HEAD] + STONES]):
        for beside in neighbours(state, stone):
            if state[beside + COLOUR] == enemy and liberties(state, beside) == 1:
                return True
        stone = state[stone + NEXT]
    return False


@kernel
def _two_liberties(state: np.ndarray, stone: int) -> tuple[int, int]:
    """Of a group with one or two, in the order of the board; with one, it is given twice."""
    found, is_last = NOWHERE, liberties(state, stone) == 1
    for _ in range(state[state[stone + HEAD] + STONES]):
        for beside in neighbours(state, stone):
            if state[beside + COLOUR] == EMPTY and beside != found:
                if is_last:
                    return min(found or beside, beside), max(found, beside)
                found, is_last = beside, True
        stone = state[stone + NEXT]
    return found, found


@inline_kernel
def _space(state: np.ndarray, cell: int) -> int:
    empty = 0
    for beside in neighbours(state, cell):
        empty += state[beside + COLOUR] == EMPTY
    return empty
