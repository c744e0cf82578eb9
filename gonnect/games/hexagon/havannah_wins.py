"""Havannah's wins: by one stone, and by a run of threats that each leave one answer.

A ring is often won by such a run, which starts with a move that a network thinks little of.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, copy_state, other
from gonnect.games.kit import state as kit
from gonnect.games.kit.loops import closes_loop, friends_of
from gonnect.games.kit.state import MOVER, NONE, POINTS, RIM

RING, BRIDGE, FORK, FULL_BOARD = range(4)
FIRST_CORNER = 6  # Of the marks. The six edges come first.
MOST_THREATS = 4  # In a run.


@inline_kernel
def win_by(state: np.ndarray, point: int, colour: int) -> int:
    """The ending that a stone on an empty point brings about, or NONE."""
    marks = kit.marks_with(state, point, colour)
    if kit.count_of(marks >> FIRST_CORNER) >= 2:
        return BRIDGE
    if kit.count_of(marks % 2**FIRST_CORNER) >= 3:
        return FORK
    return RING if closes_loop(state, point, colour, kit.PARENT) else NONE


@allocating_kernel
def forced_win(state: np.ndarray) -> int:
    """It finds every win in one, and the runs whose threats each lie near the last."""
    colour = wide(state[MOVER])
    win, count = _wins(state, colour)
    if count:
        return win
    states = np.empty((MOST_THREATS + 1, len(state)), np.int16)
    tries = np.empty((MOST_THREATS, state[POINTS]), np.int16)
    left = np.empty(MOST_THREATS, np.int64)
    copy_state(state, states[0])
    depth, left[0] = 0, _list_tries(state, colour, NONE, tries[0])
    while depth >= 0:
        if left[depth] == 0:
            depth -= 1
            continue
        left[depth] -= 1
        move, after = wide(tries[depth, left[depth]]), states[depth + 1]
        copy_state(states[depth], after)
        kit.put(after, move, colour)
        if not _may_threaten(states[depth], after, move):
            continue
        block, count = _wins(after, colour)
        if count > 1:
            return wide(tries[0, left[0]])
        if count == 1 and depth + 1 < MOST_THREATS:
            kit.put(after, block, other(colour))
            depth += 1
            left[depth] = _list_tries(after, colour, move, tries[depth])
    return NONE


@kernel
def _wins(state: np.ndarray, colour: int) -> tuple[int, int]:
    """One of the points where a stone would win, and their count."""
    found, count = NONE, 0
    for point in kit.vacant_points(state):
        if friends_of(state, point, colour) and win_by(state, point, colour) != NONE:
            found, count = wide(point), count + 1
    return found, count


@kernel
def _list_tries(state: np.ndarray, colour: int, last: int, tries: np.ndarray) -> int:
    """The moves that could go on with a run. A threat of the other side's must be met first."""
    block, threats = _wins(state, other(colour))
    if threats:
        tries[0] = block
        return 1 if threats == 1 else 0
    count = 0
    for point in kit.vacant_points(state):
        is_near = last == NONE or _is_within_two(state, point, last)
        if is_near and (friends_of(state, point, colour) or _can_reach_rim(state, point, colour)):
            tries[count] = point
            count += 1
    return count


@inline_kernel
def _is_within_two(state: np.ndarray, one: int, two: int) -> bool:
    width = state[kit.WIDTH]
    rows, columns = one // width - two // width, one % width - two % width
    return max(abs(rows), abs(columns), abs(columns - state[kit.SLANT] * rows)) <= 2


@inline_kernel
def _can_reach_rim(state: np.ndarray, point: int, colour: int) -> bool:
    """Whether it is on the rim, and one more stone would join it to a group."""
    for index in range(6 if state[kit.at(point, RIM)] else 0):
        near = kit.neighbour(state, point, index)
        if kit.colour_at(state, near) == EMPTY and friends_of(state, near, colour):
            return True
    return False


@kernel
def _may_threaten(before: np.ndarray, after: np.ndarray, stone: int) -> bool:
    """A stone that only lengthens a group threatens beside itself, or to shut a friend in."""
    colour, head = kit.colour_at(after, stone), NONE
    for index in range(6):
        near = kit.neighbour(after, stone, index)
        if kit.colour_at(after, near) == EMPTY and win_by(after, near, colour) != NONE:
            return True
        if kit.colour_at(after, near) == colour:
            is_joined = head != NONE and head != kit.head_of(before, near)
            has_new_marks = kit.marks_of(before, near) != kit.marks_of(after, near)
            if is_joined or has_new_marks or friends_of(after, near, colour) == 5:
                return True
            head = kit.head_of(before, near)
    return False
