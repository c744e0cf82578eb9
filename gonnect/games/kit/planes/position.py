"""The planes that show a position and its board.

A *side* of the planes is 0 for the mover and 1 for the opponent.
"""

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, EMPTY, GREY, ON, other
from gonnect.games.kit.state import (
    CHOSEN,
    CHOSEN_NEXT,
    FACTS,
    HAS_PASSED,
    IS_LAST_STEP,
    LANDMARKS,
    MOVER,
    NONE,
    RIM,
    SLOT,
    STEPS,
    TIE_WINNER,
    VACANCIES,
    VIEWER,
    at,
    colour_at,
    is_contract_open,
    is_landmark,
    sides_of,
)

_OF_POINTS = "grey", "own_sides", "chosen"
_OF_THE_WHOLE = (
    *("is_black", "contract_open", "passed", "wins_ties"),
    *("loses_ties", "mid_turn", "last_step", "fills_board"),
)
FACT_PLANES = *_OF_POINTS, *_OF_THE_WHOLE
"""Those that a game may add to the board and the stones. They come in this order."""
_GREY, _OWN_SIDES, _CHOSEN = 1, 2, 4  # Bits of FACTS.


def for_both(*facts: str) -> tuple[str, ...]:
    """The names of some planes for the mover, and then for the opponent."""
    return tuple(f"{side}_{fact}" for side in ("own", "opponent") for fact in facts)


@inline_kernel
def colour_of(state: np.ndarray, side: int) -> int:
    viewer = wide(state[MOVER] if state[VIEWER] == EMPTY else state[VIEWER])
    return other(viewer) if side else viewer


@inline_kernel
def fill(plane: np.ndarray, value: int) -> None:
    for point in range(len(plane)):
        plane[point] = value


@inline_kernel
def amount(count: int) -> int:
    """A count as a plane's value: count / (count + 4)."""
    return ON * count // (count + 4)


@inline_kernel
def margin(difference: int) -> int:
    """A difference as a plane's value: a half at zero, and nearer to 0 or 1 as it grows."""
    return 128 + int(127 * difference / (abs(difference) + 3))


@kernel
def observe_position(state: np.ndarray, planes: np.ndarray) -> int:
    """Write the `stones` planes, and return how many they are."""
    own, count = colour_of(state, 0), 3
    board, mine, theirs = planes[0], planes[1], planes[2]
    for point in range(len(board)):
        colour = colour_at(state, point)
        board[point] = ON * (state[at(point, SLOT)] != NONE)
        mine[point], theirs[point] = ON * (colour == own), ON * (colour == other(own))
    if state[FACTS] & _GREY:
        for point in range(len(board)):
            planes[count, point] = ON * (colour_at(state, point) == GREY)
        count += 1
    if state[FACTS] & _OWN_SIDES:
        plane, sides = planes[count], sides_of(state, wide(state[MOVER]))
        for point in range(len(board)):
            plane[point] = ON * (state[at(point, RIM)] & sides != 0)
        count += 1
    if state[FACTS] & _CHOSEN:
        for point in range(len(board)):
            planes[count, point] = ON * ((point == state[CHOSEN]) | (point == state[CHOSEN_NEXT]))
        count += 1
    truths = (
        own == BLACK,
        is_contract_open(state),
        state[HAS_PASSED] != 0,
        state[TIE_WINNER] == own,
        state[TIE_WINNER] == other(own),
        state[STEPS] > 0,
        state[IS_LAST_STEP] != 0,
        state[VACANCIES] % 2 == 1,
    )
    for index in range(len(truths)):
        if state[FACTS] >> (len(_OF_POINTS) + index) & 1:
            fill(planes[count], ON * truths[index])
            count += 1
    return count


@kernel
def observe_landmarks(state: np.ndarray, planes: np.ndarray) -> int:
    for landmark in range(state[LANDMARKS]):
        plane = planes[landmark]
        for point in range(len(plane)):
            plane[point] = ON * is_landmark(state, point, landmark)
    return state[LANDMARKS]
