"""Games in which groups score by their tallies. Such a game needs no kernel of its own.

A player may pass, and a full board or two passes running end the game.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import BLACK, DRAWN, EMPTY, ON, ONGOING, WHITE
from gonnect.games.kit import kernels
from gonnect.games.kit.game import GraphGame
from gonnect.games.kit.goals import AnyOf, Goal
from gonnect.games.kit.planes.goals import observe_goals
from gonnect.games.kit.planes.joins import JOIN_FACTS, observe_joins
from gonnect.games.kit.planes.position import (
    amount,
    colour_of,
    fill,
    for_both,
    margin,
    observe_landmarks,
    observe_position,
)
from gonnect.games.kit.state import (
    HAS_PASSED,
    MARKS,
    MOVER,
    NONE,
    OWN,
    PARENT,
    POINTS,
    RESULT,
    RIM,
    TALLY,
    TIE_WINNER,
    VACANCIES,
    at,
    colour_at,
    count_of,
    degree,
    end_game,
    end_turn,
    head_of,
    neighbour,
    own_table,
    put,
    regroup,
    sides_in,
    vacant_points,
)

COUNTS_SIDES, SHARES_BORDER, COMPARES_GROUPS = range(OWN, OWN + 3)
FULL_BOARD, PASSES = range(2)
SCORED_ENDINGS = {
    "full-board": "The board is full, and the score decides.",
    "passes": "Both players passed, and the score decides.",
}
PASSING = "You may pass. A full board, or two passes running, ends the game."
BEST_GROUP = "The better best group wins, or else the better second best, and so on."
_MOST_TALLY = 127
# Rows of a table of one colour's groups. The wall is the head of each point that it does not hold.
_HEAD, _WORTH, _MET_FROM, _COUNTING = range(4)


@inline_kernel
def _count(state: np.ndarray, marks: int, tally: int) -> int:
    return count_of(sides_in(state, marks)) if state[COUNTS_SIDES] else tally


@inline_kernel
def count_at(state: np.ndarray, head: int) -> int:
    return _count(state, wide(state[at(head, MARKS)]), wide(state[at(head, TALLY)]))


@inline_kernel
def _worth(state: np.ndarray, count: int) -> int:
    return wide(own_table(state)[min(count, _MOST_TALLY)])


@inline_kernel
def _shared(state: np.ndarray, one: int, two: int) -> bool:
    """Whether two points that touch count the same cell of the border."""
    is_rim = sides_in(state, state[at(one, RIM)] & state[at(two, RIM)]) != 0
    return is_rim & (state[SHARES_BORDER] != 0)


@kernel
def place(state: np.ndarray, point: int, colour: int) -> None:
    for index in range(degree(state, point) if state[SHARES_BORDER] else 0):
        near = neighbour(state, point, index)
        state[at(point, TALLY)] -= colour_at(state, near) == colour and _shared(state, point, near)
    put(state, point, colour)


@kernel
def _summary(state: np.ndarray, colour: int, ceiling: int) -> tuple[int, int, int]:
    """Of a colour's groups: their total, their best worth below `ceiling`, and how many have it."""
    total = best = count = 0
    for point in range(state[POINTS]):
        if colour_at(state, point) == colour and state[at(point, PARENT)] == point:
            worth = _worth(state, count_at(state, point))
            total += worth
            if best < worth < ceiling:
                best, count = worth, 0
            count += worth == best
    return total, best, count


@kernel
def leader(state: np.ndarray) -> int:
    """The colour that would win if the game ended now, or DRAWN."""
    ceiling = wide(np.iinfo(np.int16).max)
    while ceiling > 0:
        black_total, black, black_count = _summary(state, BLACK, ceiling)
        white_total, white, white_count = _summary(state, WHITE, ceiling)
        lead = black_total - white_total
        if state[COMPARES_GROUPS]:
            lead = black_count - white_count if black == white > 0 else black - white
        if lead:
            return BLACK if lead > 0 else WHITE
        ceiling = black if state[COMPARES_GROUPS] else 0
    return DRAWN if state[TIE_WINNER] == EMPTY else wide(state[TIE_WINNER])


@kernel
def score(state: np.ndarray, colour: int, values: np.ndarray) -> int:
    total, best, count = _summary(state, colour, wide(np.iinfo(np.int16).max))
    values[0], written = 0 if state[COMPARES_GROUPS] else total, 0
    while state[COMPARES_GROUPS] and best > 0:
        for _ in range(count):
            values[written] = best
            written += 1
        _, best, count = _summary(state, colour, best)
    return max(written, 1)


@kernel
def end_with(state: np.ndarray, result: int, ending: int) -> None:
    """The chain is the winner's group of the highest count, unless several have that."""
    chain, most = NONE, 0
    for point in range(state[POINTS] if result != DRAWN else 0):
        if colour_at(state, point) == result and state[at(point, PARENT)] == point:
            count = count_at(state, point)
            if count >= most:
                chain, most = point if count > most else NONE, count
    end_game(state, result, ending, chain)


@kernel
def finish_turn(state: np.ndarray, is_pass: bool) -> None:
    if state[VACANCIES] == 0 or (is_pass and state[HAS_PASSED]):
        end_with(state, leader(state), PASSES if is_pass else FULL_BOARD)
    end_turn(state)
    state[HAS_PASSED] = is_pass


@kernel
def place_all(state: np.ndarray, stones: np.ndarray, turn: int) -> None:
    state[MOVER] = turn
    regroup(state)  # For the stones that are fixed outside the board.
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            place(state, point, wide(stones[point]))


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    place_all(state, stones, turn)
    if state[VACANCIES] == 0:
        end_with(state, leader(state), FULL_BOARD)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    if move < state[POINTS]:
        place(state, move, wide(state[MOVER]))
    finish_turn(state, move >= state[POINTS])


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    count = kernels.legal(state, moves)
    moves[count] = state[POINTS]
    return count + (state[RESULT] == ONGOING)


@kernel
def _joined(state: np.ndarray, groups: np.ndarray, point: int) -> tuple[int, int]:
    """For a stone on an empty point: its group's count, and the worth of the groups it joins.

    It has no branches, which would be mispredicted half of the time.
    """
    marks, tally, parts = wide(state[at(point, RIM)]), wide(state[at(point, TALLY)]), 0
    for index in range(degree(state, point)):
        near = neighbour(state, point, index)
        head = np.uint32(groups[_HEAD, np.uint32(near)])
        is_new, groups[_MET_FROM, head] = groups[_MET_FROM, head] != point, point
        marks |= state[at(wide(head), MARKS)]
        tally += is_new * state[at(wide(head), TALLY)]
        tally -= (head != state[POINTS]) & _shared(state, point, near)
        parts += is_new * groups[_WORTH, head]
    return _count(state, marks, tally), parts


@allocating_kernel
def _observe_side(state: np.ndarray, planes: np.ndarray, side: int) -> int:
    """Returns the side's total, or its best group's worth if groups are compared."""
    colour, counts, gains = colour_of(state, side), planes[2 * side], planes[2 * side + 1]
    wall, total, best, counting = wide(state[POINTS]), 0, 0, 0
    groups = np.empty((4, wall + 1), np.int16)
    fill(groups[_HEAD], wall)
    fill(groups[_MET_FROM], NONE)
    fill(groups[_WORTH], 0)
    fill(counts, amount(0))
    fill(gains, margin(0))
    for point in range(wall):
        if colour_at(state, point) == colour:
            head = groups[_HEAD, point] = head_of(state, point)
            count = count_at(state, head)
            counts[point] = amount(count)
            if head == point:
                worth = groups[_WORTH, head] = _worth(state, count)
                total, best = total + worth, max(best, worth)
                groups[_COUNTING, counting] = head
                counting += count > 0
    for point in vacant_points(state):
        count, parts = _joined(state, groups, wide(point))
        gain = _worth(state, count) - (best if state[COMPARES_GROUPS] else parts)
        counts[point], gains[point] = amount(count), margin(gain)
    observe_joins(state, planes[6 + side * len(JOIN_FACTS) :], colour, groups[_COUNTING, :counting])
    return best if state[COMPARES_GROUPS] else total


@allocating_kernel
def _observe_scores(state: np.ndarray, planes: np.ndarray) -> int:
    lead = _observe_side(state, planes, 0) - _observe_side(state, planes, 1)
    fill(planes[4], margin(lead))
    fill(planes[5], ON * (lead > 0 if lead else leader(state) == colour_of(state, 0)))
    return 6 + 2 * len(JOIN_FACTS)


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count = observe_position(state, planes)
    if len(planes) > count:
        count += observe_landmarks(state, planes[count:])
        count += _observe_scores(state, planes[count:])
        observe_goals(state, planes[count:], False)


class ScoredGame(GraphGame):
    """Its goal decides nothing: it only shows the network the ways between the sides."""

    extra_moves: ClassVar[tuple[str, ...]] = ("pass",)
    endings: ClassVar[tuple[str, ...]] = tuple(SCORED_ENDINGS)
    facts: ClassVar[tuple[str, ...]] = ("passed",)
    own_planes = (*for_both("count", "gain"), "lead", "is_ahead", *for_both(*JOIN_FACTS))
    goals = (Goal("sides", AnyOf(3)),)
    kernels: ClassVar[tuple[Callable[..., Any], ...]] = (
        *kernels.KERNELS,
        *(start, play, legal, observe, score),
    )
    counts_sides: ClassVar[bool] = False
    """Whether a group's count is the number of sides that it touches, and not its tally."""
    shares_border: ClassVar[bool] = False
    """Whether two stones that touch on one side count one less together."""
    compares_groups: ClassVar[bool] = False
    """Whether the best group wins, then the second best and so on, and not the higher total."""
    tie_winner: ClassVar[int] = EMPTY

    @abstractmethod
    def worth(self, count: int) -> int:
        """What a group scores."""

    def own_table(self) -> np.ndarray:
        return np.array([self.worth(count) for count in range(_MOST_TALLY + 1)], np.int16)

    def own_fields(self) -> Mapping[int, int]:
        return {
            COUNTS_SIDES: self.counts_sides,
            SHARES_BORDER: self.shares_border,
            COMPARES_GROUPS: self.compares_groups,
            TIE_WINNER: self.tie_winner,
        }
