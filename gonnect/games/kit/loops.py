"""Loops on a lattice of hexagons: circuits of stones around at least one cell, whatever it holds.

A grey stone counts for both colours, since its number has the bits of both. So each colour may
need groups of its own: `tree` is the field of a point that holds its parent.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON
from gonnect.games.kit.planes.position import amount
from gonnect.games.kit.state import NONE, POINTS, at, colour_at, neighbour, vacant_points

LOOP_FACTS = "closes", "threatens", "group_size"


@inline_kernel
def is_friend(state: np.ndarray, point: int, colour: int) -> bool:
    return colour_at(state, point) & colour != 0


@inline_kernel
def friends_of(state: np.ndarray, point: int, colour: int) -> int:
    count = 0
    for index in range(6):
        count += is_friend(state, neighbour(state, point, index), colour)
    return count


@inline_kernel
def head_in(state: np.ndarray, stone: int, tree: int) -> int:
    while state[at(stone, tree)] != stone:
        stone = wide(state[at(stone, tree)])
    return stone


@inline_kernel
def closes_loop(state: np.ndarray, point: int, colour: int, tree: int) -> bool:
    """Whether a stone on an empty point would."""
    return friends_of(state, point, colour) >= 2 and _closes_loop(state, point, colour, tree)


@kernel
def _closes_loop(state: np.ndarray, point: int, colour: int, tree: int) -> bool:
    """Either it touches one group in two separate places, or it surrounds a friendly stone."""
    first = second = NONE  # The groups of the runs of friends so far; there are at most three.
    was_friend = is_friend(state, neighbour(state, point, 5), colour)
    for index in range(6):
        near = neighbour(state, point, index)
        if is_friend(state, near, colour):
            if friends_of(state, near, colour) == 5:
                return True
            if not was_friend:
                head = head_in(state, near, tree)
                if head == first or head == second:  # noqa: SIM109
                    return True
                first, second = head, first
        was_friend = is_friend(state, near, colour)
    return False


@allocating_kernel
def observe_loops(state: np.ndarray, planes: np.ndarray, colour: int, tree: int) -> None:
    """Write the planes of `LOOP_FACTS` for a colour."""
    closes, threatens, sizes = planes[0], planes[1], planes[2]
    heads, counts = np.empty(state[POINTS] + 1, np.int16), np.zeros(state[POINTS] + 1, np.int16)
    for point in range(len(heads)):
        heads[point] = head_in(state, point, tree) if is_friend(state, point, colour) else NONE
        counts[heads[point]] += heads[point] != NONE
    for point in range(len(sizes)):
        closes[point], threatens[point], sizes[point] = 0, 0, amount(wide(counts[heads[point]]))
    for point in vacant_points(state):
        closes[point] = ON * closes_loop(state, wide(point), colour, tree)
    for point in vacant_points(state):
        if not closes[point]:
            threatens[point] = ON * _threatens(state, heads, closes, wide(point))


@kernel
def _threatens(state: np.ndarray, heads: np.ndarray, closes: np.ndarray, point: int) -> bool:
    """Whether it and an empty neighbour touch one group, which is not on either side of them."""
    for index in range(6):
        partner = neighbour(state, point, index)
        if colour_at(state, partner) != EMPTY or closes[partner]:
            continue
        left, right = (
            neighbour(state, point, (index + 5) % 6),
            neighbour(state, point, (index + 1) % 6),
        )
        for near in range(index + 2, index + 5):
            head = heads[neighbour(state, point, near % 6)]
            if head != NONE and head != heads[left] and head != heads[right]:
                for far in range(index + 5, index + 8):
                    if heads[neighbour(state, partner, far % 6)] == head:
                        return True
    return False
