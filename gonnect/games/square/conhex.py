"""ConHex: stones in holes claim cells, and the cells play Hex.

The game's own table has a record for each point of the grid. After those comes the whole state of a
second game, `_Cells`, in which a claimed cell is a stone at the cell's place.
"""

import cmath
from functools import cached_property
from itertools import combinations, product

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel, template, wide
from gonnect.games.contract import BLACK, EMPTY, ONGOING, WHITE, Wording, other
from gonnect.games.geometry import Geometry, Place, Region, Spot
from gonnect.games.kit import Graph, GraphGame, ReachingGame, grid, kernels, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.boards import OPPOSITE_OWNERS, OPPOSITE_SIDES
from gonnect.games.kit.planes.position import amount, colour_of, fill, for_both, observe_position
from gonnect.games.kit.state import MOVER, NONE, POINTS, RESULT, colour_at

# For the cell at a point: by colour, the stones that it still takes to claim it; and its holes.
# For the hole at a point: its cells. NONE fills the gaps.
HOLES, CELLS, RECORD = 3, 9, 13


@template
def _record(state: np.ndarray, point: int) -> np.ndarray:
    return kit.own_table(state)[RECORD * point :][:RECORD]


@template
def _cells(state: np.ndarray) -> np.ndarray:
    return kit.own_table(state)[RECORD * state[POINTS] :]


@kernel
def _place(state: np.ndarray, hole: int, colour: int) -> None:
    cells = _cells(state)
    kit.occupy(state, hole, colour)
    for cell in _record(state, hole)[CELLS:]:
        if cell != NONE and colour_at(cells, cell) == EMPTY:
            _record(state, cell)[colour] -= 1
            if _record(state, cell)[colour] == 0:
                reaching.judge(cells, kit.put(cells, cell, colour))
    state[RESULT] = cells[RESULT]


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    """It adds to the stones that the state holds, in reading order."""
    for hole in range(len(stones)):
        if stones[hole] != EMPTY:
            _place(state, hole, wide(stones[hole]))
    state[MOVER] = _cells(state)[MOVER] = turn
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    _place(state, move, wide(state[MOVER]))
    state[MOVER] = _cells(state)[MOVER] = other(state[MOVER])


@inline_kernel
def _is_held(state: np.ndarray, hole: int, cell: int) -> bool:
    return hole != NONE and colour_at(state, hole) == colour_at(_cells(state), cell)


@kernel
def survey(state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    """The chain is the winner's stones in the cells that join the sides."""
    kernels.survey(state, stones, chain)
    cells = _cells(state)
    for cell in range(state[POINTS] if state[RESULT] != ONGOING else 0):
        if kit.head_of(cells, cell) == kit.head_of(cells, wide(cells[kit.CHAIN])):
            for hole in _record(state, cell)[HOLES:CELLS]:
                if _is_held(state, hole, cell):
                    chain[hole] = True


@kernel
def _shared_cells(state: np.ndarray, one: int, two: int) -> int:
    count = 0
    for cell in _record(state, one)[CELLS:]:
        for theirs in _record(state, two)[CELLS:]:
            count += cell == theirs and cell != NONE
    return count


@kernel
def links(state: np.ndarray, ends: np.ndarray) -> int:
    """For each claimed cell, two of its owner's stones that share no other cell, if any do."""
    count = 0
    for cell in range(state[POINTS]):
        holes, fewest = _record(state, cell)[HOLES:CELLS], RECORD
        if BLACK <= colour_at(_cells(state), cell) <= WHITE:
            for one in holes:
                for two in holes:
                    is_pair = (
                        one < two and _is_held(state, one, cell) and _is_held(state, two, cell)
                    )
                    if is_pair and _shared_cells(state, one, two) < fewest:
                        fewest = _shared_cells(state, one, two)
                        ends[2 * count], ends[2 * count + 1] = one, two
            count += 1
    return count


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    count, cells = observe_position(state, planes), _cells(state)
    if len(planes) == count + _CELL_PLANES:
        observe_position(cells, planes[count:])
        return
    reaching.observe(cells, planes[count:])
    for side in range(2):
        colour = colour_of(state, side)
        lacks, claims = planes[len(planes) - 4 + 2 * side], planes[len(planes) - 3 + 2 * side]
        fill(lacks, 0)
        fill(claims, 0)
        for cell in kit.vacant_points(cells):
            lacks[cell] = amount(wide(_record(state, cell)[colour]))
        for hole in kit.vacant_points(state):
            won = 0
            for cell in _record(state, hole)[CELLS:]:
                if cell != NONE and colour_at(cells, cell) == EMPTY:
                    won += _record(state, cell)[colour] == 1
            claims[hole] = amount(won)


def _regions(size: int) -> dict[Place, Region]:
    """Each cell by its place. Those along the top are turned to give the others."""
    last, half = size - 1, size // 2
    around = [(half + down, half + across) for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))]
    found = {(half, half): Region([(half, half), *around], _outline(around))}
    # A cell's holes, and any other corners of its outline.
    quarter: dict[Place, tuple[list[Place], list[Place]]] = {
        (1, 1): ([(0, 0), (1, 2), (2, 1)], [(0, 2), (2, 0)])
    }
    for x in range(3, size - 3, 2):
        quarter[1, x] = [(1, x - 1), (1, x), (1, x + 1)], [(0, x - 1), (0, x + 1)]
    for k in range(2, half):
        box = product(range(k - 1, k + 2), repeat=2)
        quarter[k, k] = [(row, column) for row, column in box if row != column], []
        for x in range(k + 2, last - 1 - k, 2):
            quarter[k, x] = [*product((k - 1, k), range(x - 1, x + 2))], []
    for _ in range(4):
        found |= {
            at: Region(holes, _outline(holes + more)) for at, (holes, more) in quarter.items()
        }
        quarter = {
            (x, last - y): ([(c, last - r) for r, c in holes], [(c, last - r) for r, c in more])
            for (y, x), (holes, more) in quarter.items()
        }
    return found


def _outline(corners: list[Place]) -> list[Spot]:
    spots = [complex(column, row) for row, column in corners]
    centre = sum(spots) / len(spots)
    return [(at.real, at.imag) for at in sorted(spots, key=lambda at: cmath.phase(at - centre))]


class _Cells(ReachingGame):
    goals = (OPPOSITE_SIDES,)
    facts = ("own_sides",)

    def board(self) -> Graph:
        regions, far = _regions(self.size), self.size - 2
        pairs = combinations(regions, 2)
        edges = [(a, b) for a, b in pairs if {*regions[a].places} & {*regions[b].places}]
        geometry = Geometry(
            {(row, column): (column, row) for row, column in regions}, edges, "lines"
        )
        lines = (0, 1), (1, far), (0, far), (1, 1)  # An axis of the grid, and a place along it.
        sides = [[at for at in regions if at[axis] == line] for axis, line in lines]
        graph = Graph(self.size, dict.fromkeys(regions, ""), geometry)
        return graph.with_sides(sides, OPPOSITE_OWNERS)


_CELL_PLANES = len(_Cells.position_planes())


class Conhex(GraphGame):
    name = "conhex"
    title = "ConHex"
    sizes = range(7, 16, 2)
    standard_size = 11
    small_size = 9
    goals = _Cells.goals
    own_planes = _Cells.own_planes
    last_planes = for_both("lacks", "claims")
    endings = ("connection",)
    sets_up_in_order = True
    kernels = (*kernels.KERNELS, start, play, survey, links, observe)
    wording = Wording(
        goal="Black joins the top and the bottom with cells. White joins the left and the right.",
        rules={
            "Claim": "Take turns to place a stone in an empty hole, Black first. The first to hold "
            "half of the holes of a cell, or more, owns that cell for good.",
            "Connect": "Cells touch if they share a hole. A corner cell is on both of its sides.",
        },
        endings={"connection": "A chain of cells joins its two sides."},
    )

    @classmethod
    def position_planes(cls) -> tuple[str, ...]:
        return *super().position_planes(), "cells", *for_both("cells"), "own_side_cells"

    @cached_property
    def _regions(self) -> dict[Place, Region]:
        return _regions(self.size)

    def board(self) -> Graph:
        on_board, last = np.zeros((self.size, self.size), bool), self.size - 1
        for holes, _ in self._regions.values():
            on_board[*zip(*holes, strict=True)] = True
        corners = (0, 0), (0, last), (last, last), (last, 0), (0, 0)
        board = grid(on_board, 0, upwards=True)
        board = board.drawn(edges=[], look="holes", regions=[*self._regions.values()])
        return board.with_sides([corners[side : side + 2] for side in range(4)], OPPOSITE_OWNERS)

    def own_table(self) -> np.ndarray:
        records, point = np.full((self.point_count, RECORD), NONE, np.int16), self.graph.point
        for place, (holes, _) in self._regions.items():
            records[point(place), [BLACK, WHITE]] = (len(holes) + 1) // 2
            records[point(place), HOLES:][: len(holes)] = [*map(point, holes)]
            for hole in holes:
                cells = records[point(hole), CELLS:]
                cells[cells.argmin()] = point(place)
        return np.concatenate([records.ravel(), _Cells(self.size).blank_state])

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        return "the hole has a stone"
