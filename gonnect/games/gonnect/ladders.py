"""Reading ladders: chases in which every move of the attacker gives atari.

It follows one line, so it is quick, and is sometimes wrong. That is enough for an input plane.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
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


@intrinsic
def _unchecked(typing_context: Any, array: Any) -> Any:
    """Its data alone. Indexing that takes no test for a negative index, which is half the work."""

    def generate(context: Any, code: Any, signature: Any, given: Any) -> Any:
        return context.make_array(array)(context, code, given[0]).data

    return types.CPointer(array.dtype)(array), generate


@allocating_kernel
def mark_ladders(position: np.ndarray, stones: np.ndarray, attacks: np.ndarray) -> None:
    """Mark the groups of either colour that a ladder catches, and the moves that start one.

    A group with two liberties is attacked first, and one in atari moves first.
    """
    state = _unchecked(position)
    trial, heads, count = np.empty_like(position), np.empty(len(stones) + 1, np.int16), 0
    for cell in range(HEADER, state[VACANT], CELL):  # With no branch, which would often surprise.
        heads[np.uint32(count)] = cell
        count += (state[cell + HEAD] == cell) & (state[cell + LIBERTIES] <= 2)
    for index in range(count):
        head = wide(heads[index])
        first, last, can_capture = _surroundings(state, head)
        is_caught = False
        if first == last:
            is_caught = _is_caught(position, trial, head, NOWHERE, first, can_capture)
        else:
            for attack, way_out in (first, last), (last, first):
                if _is_caught(position, trial, head, attack, way_out, can_capture):
                    is_caught, attacks[state[attack + POINT]] = True, ON
        stone = head
        for _ in range(state[head + STONES] * is_caught):
            stones[state[stone + POINT]] = ON
            stone = state[stone + NEXT]


@inline_kernel
def _is_caught(
    position: np.ndarray, trial: np.ndarray, prey: int, attack: int, way_out: int, can_capture: bool
) -> bool:
    """After an attack, or NOWHERE. Counting liberties settles most chases, which is quicker."""
    state, chase = _unchecked(position), _unchecked(trial)
    colour = wide(state[prey + COLOUR])
    least, most, _ = _air(state, way_out, colour, prey, attack)
    if least > 2:
        return False
    if attack != NOWHERE:
        its_least, its_most, is_fight = _air(state, attack, other(colour), prey, NOWHERE)
        if not is_fight and (can_capture | (its_most < 2)):
            return False
        if not is_fight and (its_least > 1) & (most < 2):
            return True
    elif can_capture | (most < 2):
        return not can_capture
    copy_state(position, trial)
    return (attack == NOWHERE or _gives_atari(chase, attack, prey)) and _cannot_escape(chase, prey)


@kernel
def _cannot_escape(state: np.ndarray, prey: int) -> bool:
    """Play the chase out, from where the group of `prey` is in atari and is to move."""
    for _ in range(_LONGEST):
        way_out, _, can_capture = _surroundings(state, prey)
        if can_capture:
            return False
        least, most, _ = _air(state, way_out, state[prey + COLOUR], prey, NOWHERE)
        if (least > 2) | (most < 2):
            return most < 2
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
def _air(state: np.ndarray, cell: int, colour: int, prey: int, taken: int) -> tuple[int, int, bool]:
    """The least and the most liberties of a stone on `cell`, once the other side has `taken` one.

    They count no captures, and none of the prey's. Last is whether any group beside is in atari.
    """
    space, best, total, is_fight = 0, 0, 0, False
    for beside in neighbours(state, cell):
        head, found = state[beside + HEAD], state[beside + COLOUR]
        air = liberties(state, beside) * ((head != NOWHERE) & (head != state[prey + HEAD]))
        spare = (air - 1) * ((found == colour) & (air > 0))
        space += (found == EMPTY) & (beside != taken)
        best, total, is_fight = max(best, spare), total + spare, is_fight | (air == 1)
    return max(space, best - (taken != NOWHERE)), space + total, is_fight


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
    first, last, can_capture = wide(state[VACANT]), NOWHERE, False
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
