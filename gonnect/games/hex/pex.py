"""Pex: Hex on Marjorie Rice's tiling by pentagons of type 11.

Each (x, y) holds a yellow cell and a green one, which lie side by side in the grid. The tiling
repeats with its *phase*, (x + y) mod 4.
"""

from dataclasses import replace
from itertools import product
from string import ascii_uppercase

import numpy as np

from gonnect.games.geometry import Geometry, Place
from gonnect.games.hex.hex import Hex
from gonnect.games.kit import Graph, ReachingGame
from gonnect.games.kit.boards import OPPOSITE_OWNERS

# By phase, as (dx, dy): what a green cell touches, and the yellows that a yellow cell touches.
_GREEN_TO_GREEN = (0, -1), (1, 0), (-1, 0), (0, 1)
_GREEN_TO_YELLOW = (
    [(-1, -1), (-1, 0), (0, 0), (1, 0)],
    [(0, -1), (0, 0), (0, 1), (1, 1)],
    [(-1, -1), (0, -1), (0, 0), (0, 1)],
    [(-1, 0), (0, 0), (1, 0), (1, 1)],
)
_YELLOW_TO_YELLOW = (
    [(-1, 0), (0, 1), (1, 0)],
    [(-1, 0), (0, -1), (0, 1)],
    [(0, -1), (0, 1), (1, 0)],
    [(-1, 0), (0, -1), (1, 0)],
)
# Along the top, the right, the bottom and the left, the cells that are on that side. They repeat.
_SIDES = (
    ("G", "GY", "GY", "Y"),
    ("GY", "GY", "G", "Y"),
    ("G", "Y", "GY", "GY"),
    ("GY", "Y", "G", "GY"),
)

# In the grid, the eight cells of A1 to B2 take three rows of three places, and so on. Such blocks
# alternate like a chessboard's squares, in the ways that keep the most neighbours side by side.
_BLOCKS = (
    ["A1G", "B1Y", "B1G", "A1Y", "B2G", "...", "A2Y", "A2G", "B2Y"],
    ["A1G", "A1Y", "B1Y", "A2Y", "B2G", "B1G", "A2G", "...", "B2Y"],
)

# The drawing: what a step in x and in y moves by, and each cell's corners from its (x, y).
_AXES = np.array([(2.817, 0), (-1.619, 2.305)])
_CORNERS = {
    (0, "Y"): [(0.14, -1.15), (1.02, -1.61), (0.94, 0.39), (-0.84, 1.31), (-1.26, 1.04)],
    (0, "G"): [(2.84, -3.53), (2.42, -3.8), (1.02, -1.61), (0.98, -0.61), (2.75, -1.53)],
    (1, "Y"): [(-0.06, -1.53), (-1.84, -0.61), (-1.86, -0.11), (0.74, 0.01), (1.62, -0.45)],
    (1, "G"): [(2.56, -1.91), (0.78, -0.99), (1.62, -0.45), (4.22, -0.34), (4.24, -0.84)],
    (2, "Y"): [(3.24, -2.76), (2.36, -2.3), (4.04, -1.22), (5.82, -2.14), (5.84, -2.64)],
    (2, "G"): [(-0.26, -1.91), (-0.24, -2.41), (2.36, -2.3), (3.2, -1.76), (1.42, -0.84)],
    (3, "Y"): [(3.04, -3.14), (4.82, -4.07), (5.24, -3.8), (3.84, -1.61), (2.96, -1.15)],
    (3, "G"): [(1.23, -1.22), (3.0, -2.14), (2.96, -1.15), (1.56, 1.04), (1.14, 0.78)],
}


class Pex(ReachingGame):
    name = "pex"
    sizes = range(4, 13, 4)
    standard_size = 8
    small_size = 8
    goals, facts, endings = Hex.goals, Hex.facts, Hex.endings
    landmarks = "green", *(f"phase_{phase}" for phase in range(4))
    wording = replace(Hex.wording, goal=f"{Hex.wording.goal} Cells that share an edge touch.")

    def board(self) -> Graph:
        span, last = range(self.size), self.size - 1
        cells = [(x, y, kind) for y, x, kind in product(span, span, "YG")]
        names = {_place(*cell): _name(*cell) for cell in cells}
        corners = {_place(x, y, k): (x, y) @ _AXES + _CORNERS[(x + y) % 4, k] for x, y, k in cells}
        touching = (pair for x, y in product(span, span) for pair in _touching(x, y))
        geometry = Geometry(
            spots={place: tuple(found.mean(0).tolist()) for place, found in corners.items()},
            edges={(min(pair), max(pair)) for pair in touching if pair[1] in names},
            look="cells",
            has_coordinates=False,
            outlines={place: [*map(tuple, found.tolist())] for place, found in corners.items()},
        )
        lines = product(span, [0]), product([last], span), product(span, [last]), product([0], span)
        sides = [
            [_place(x, y, kind) for n, (x, y) in enumerate(line) for kind in kinds[n % 4]]
            for line, kinds in zip(lines, _SIDES, strict=True)
        ]
        phases = [[_place(*c) for c in cells if (c[0] + c[1]) % 4 == phase] for phase in range(4)]
        green = [_place(*cell) for cell in cells if cell[2] == "G"]
        graph = Graph(
            width=3 * self.size // 2,
            names=names,
            geometry=geometry,
            landmarks=dict(zip(self.landmarks, [green, *phases], strict=True)),
            naming=f"the cells are A1Y and A1G to {_name(last, last, 'Y')} and its green one",
        )
        return graph.with_sides(sides, OPPOSITE_OWNERS).drawn(marked=green)


def _name(x: int, y: int, kind: str) -> str:
    return f"{ascii_uppercase[x]}{y + 1}{kind}"


def _place(x: int, y: int, kind: str) -> Place:
    row, column = divmod(_BLOCKS[(x // 2 + y // 2) % 2].index(_name(x % 2, y % 2, kind)), 3)
    return 3 * (y // 2) + row, 3 * (x // 2) + column


def _touching(x: int, y: int) -> list[tuple[Place, Place]]:
    phase, green, yellow = (x + y) % 4, _place(x, y, "G"), _place(x, y, "Y")
    return [
        *((green, _place(x + dx, y + dy, "G")) for dx, dy in [_GREEN_TO_GREEN[phase]]),
        *((green, _place(x + dx, y + dy, "Y")) for dx, dy in _GREEN_TO_YELLOW[phase]),
        *((yellow, _place(x + dx, y + dy, "Y")) for dx, dy in _YELLOW_TO_YELLOW[phase]),
    ]
