"""Poly-Y: on a pentagon, take most of the corners, each with a Y."""

import re

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, wide
from gonnect.games.contract import EMPTY, ON, Wording, other
from gonnect.games.kit import AnyOf, Goal, Graph, GraphGame, kernels, pentagon, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import RingCell, ring_cells, ring_name
from gonnect.games.kit.planes import position
from gonnect.games.kit.planes.bridges import observe_bridges
from gonnect.games.kit.planes.goals import measure, write_goal
from gonnect.games.kit.state import MOVER, SIDES, count_of

CORNERS = kit.OWN  # Then a field for each colour, with a bit for each corner that it has taken.
GOAL = Goal("corner", AnyOf(3))
_GOAL_PLANES = len(GOAL.planes) // 2


@inline_kernel
def _corners_by(state: np.ndarray, marks: int) -> int:
    """Corner j is where side j begins. It takes both of its sides, and any third."""
    sides = kit.sides_in(state, marks)
    earlier = sides << 1 | sides >> (state[SIDES] - 1)
    return sides & earlier if count_of(sides) >= 3 else 0


@inline_kernel
def _place(state: np.ndarray, point: int, colour: int) -> None:
    head = kit.put(state, point, colour)
    state[CORNERS + colour] |= _corners_by(state, kit.marks_of(state, head))
    if 2 * count_of(wide(state[CORNERS + colour])) > state[SIDES]:
        kit.end_game(state, colour, 0, head)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[MOVER] = turn
    for point in range(len(stones)):
        if stones[point] != EMPTY:
            _place(state, point, wide(stones[point]))
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    _place(state, move, wide(state[MOVER]))
    reaching.draw_if_full(state)  # Only a board from a file can fill with no winner.
    state[MOVER] = other(state[MOVER])


@kernel
def score(state: np.ndarray, colour: int, values: np.ndarray) -> int:
    values[0] = count_of(wide(state[CORNERS + colour]))
    return 1


@allocating_kernel
def observe(state: np.ndarray, out: np.ndarray) -> None:
    """The goal's ways are those that would take a corner which is still open."""
    count = position.observe_position(state, out)
    if len(out) == count:
        return
    count += position.observe_landmarks(state, out[count:])
    every_side, is_open = kit.sides_in(state, -1), ~(state[CORNERS + 1] | state[CORNERS + 2])
    ways, found = np.zeros(every_side, np.int16), 0
    for way in range(every_side):
        if count_of(way) == 3 and _corners_by(state, way) & is_open:
            ways[found] = way
            found += 1
    for side in range(2):
        colour, takes = position.colour_of(state, side), out[count + 2 * side]
        position.fill(takes, 0)
        marks = kit.all_marks_with(state, colour)
        for point in kit.vacant_points(state):
            takes[point] = ON * (_corners_by(state, marks[point]) & is_open != 0)
        held = count_of(wide(state[CORNERS + colour]))
        position.fill(out[count + 2 * side + 1], ON * held // (state[SIDES] // 2 + 1))
        reach, goal = measure(state, colour, every_side, 0, state[:0]), kit.goal_at(0, colour)
        write_goal(state, out[count + 4 + side * _GOAL_PLANES :], reach, state[goal:], ways[:found])
    if len(out) > count + 4 + 2 * _GOAL_PLANES:  # On a map that is no lattice.
        observe_bridges(state, out, ways[:found])


class PolyY(GraphGame):
    name = "poly-y"
    sizes = range(2, 12)
    standard_size = 7
    small_size = 4
    goals = (GOAL,)
    landmarks = ("seam",)
    own_planes = position.for_both("takes", "corners")
    endings = ("corners",)
    side_counts = range(3, 12, 2)
    kernels = (*kernels.KERNELS, start, play, observe, score)
    wording = Wording(
        goal="Take more than half of the corners.",
        rules={
            "Corners": "Take turns to place a stone on an empty point, Black first. A chain takes "
            "a corner if it touches the two sides that meet there, and any third side.",
            "Win": "One chain may take several corners. Whoever has most of them wins at once.",
        },
        endings={"corners": "The winner has taken most of the corners."},
    )

    def board(self) -> Graph:
        naming = "a point is its ring's letter, from the outside in, and its number from the top"
        return pentagon(range(self.size), self._name, naming)

    def parse_move(self, name: str) -> int:
        """Or as (ring from the centre, side, offset), all from 0."""
        if found := re.fullmatch(r"\W*(\d\d?)\W+(\d)\W+(\d\d?)\W*", str(name)):
            ring, side, offset = map(int, found.groups())
            if ring < self.size and (ring, side, offset) in ring_cells(5, ring):
                name = self._name((ring, side, offset))
        return super().parse_move(name)

    def _name(self, cell: RingCell) -> str:
        return ring_name(self.size - 1 - cell[0], cell)
