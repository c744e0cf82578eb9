"""The `Graph` of a design that gives its own points and edges."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TypeVar

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from gonnect.compiled import allocating_kernel, wide
from gonnect.games.files.design import Design, Mistake
from gonnect.games.files.laying import is_cut, laid_out, row_shift_of
from gonnect.games.geometry import Geometry, Place
from gonnect.games.kit import Graph, reaching
from gonnect.games.kit.planes.bridges import observe_bridges
from gonnect.games.kit.state import FACTS, MOST_NEIGHBOURS, count_of

_LEAST_GAP = 0.01  # Between two points, as a share of the board's breadth.
Found = TypeVar("Found")


def found_in(known: Mapping[str, Found], names: Sequence[str], *where: str | int) -> list[Found]:
    """`known` is by names in capitals."""
    for index, name in enumerate(names):
        if name.upper() not in known:
            raise Mistake((*where, index), f"the board has no point {name}")
    return [known[name.upper()] for name in names]


@allocating_kernel
def observe(state: np.ndarray, planes: np.ndarray) -> None:
    """In place of `reaching.observe`, on a map that is no lattice."""
    reaching.observe(state, planes)
    if len(planes) > 3 + count_of(wide(state[FACTS])):  # More than the `stones` planes.
        observe_bridges(state, planes, state[:0])


class Map(Graph):
    def motions(self) -> Iterator[dict[Place, Place]]:
        """Those of the graph that turn or flip the ring of its sides, however it is drawn."""
        count, edges = len(self.sides), {frozenset(edge) for edge in self.geometry.edges}
        plain, seen = self._ranked(range(count)), []
        for way, first in product((1, -1), range(count)):
            moved = self._ranked([(first + way * side) % count for side in range(count)])
            motion = dict(zip(plain, moved, strict=True))
            is_kept = all(frozenset(map(motion.get, edge)) in edges for edge in edges)
            if is_kept and motion not in seen:
                seen.append(motion)
                yield motion

    def _ranked(self, sides: Sequence[int]) -> list[Place]:
        """By their part in the graph: their sides, then their neighbours' parts, and so on."""
        parts = {p: hash(tuple(p in self.sides[side] for side in sides)) for p in self.names}
        kinds = 0
        while kinds < (kinds := len({*parts.values()})):
            parts = {
                place: hash((parts[place], *sorted(parts[p] for p in around if p)))
                for place, around in self.neighbours.items()
            }
        return sorted(parts, key=parts.__getitem__)


def map_of(design: Design) -> Graph:
    """With no sides yet. The order in which the file lists things does not matter."""
    names = sorted(design.points, key=lambda name: design.points[name][::-1])
    numbers = {name.upper(): number for number, name in enumerate(names)}
    if twice := [name for number, name in enumerate(names) if numbers[name.upper()] != number]:
        raise Mistake(
            ("points", twice[0]), f"{twice[0]} is there twice: letter case does not count"
        )
    edges = _edges(design, names, numbers)
    spots = _spots(design, names)
    places = _given_places(design, names) if design.grid else laid_out(spots, edges)
    at = [(row, column) for row, column in places.tolist()]
    drawn = {place: (x, y) for place, (x, y) in sorted(zip(at, spots.tolist(), strict=True))}
    examples = ", ".join([*design.points][:3])
    return Map(
        width=int(places.max()) + 1,
        names=dict(sorted(zip(at, names, strict=True))),
        geometry=Geometry(drawn, [(at[one], at[two]) for one, two in edges], "lines", False),
        landmarks={"seam": {at[point] for point in edges[is_cut(places, edges)].flat}},
        row_shift=row_shift_of(places, edges),
        naming=f"the points have the names that its file gives them, such as {examples}",
    )


def _edges(design: Design, names: list[str], numbers: Mapping[str, int]) -> np.ndarray:
    pairs = [sorted(found_in(numbers, ends, "edges", n)) for n, ends in enumerate(design.edges)]
    for index, (one, two) in enumerate(pairs):
        if one == two:
            raise Mistake(("edges", index), f"an edge joins {names[one]} to itself")
    if not pairs:
        raise Mistake(("points",), "`points` need `edges` to join them")
    edges = np.unique(pairs, axis=0)
    degrees = np.bincount(edges.ravel())
    if degrees.max() > MOST_NEIGHBOURS:
        name, count = names[degrees.argmax()], degrees.max()
        raise Mistake(
            ("points", name), f"{name} has {count} neighbours, and {MOST_NEIGHBOURS} may be"
        )
    graph = coo_array((np.ones(len(edges)), edges.T), (len(names),) * 2)
    _, parts = connected_components(graph, directed=False)
    if len(apart := np.flatnonzero(parts != np.bincount(parts).argmax())):
        name = names[apart[0]]
        raise Mistake(("points", name), f"no edges lead from {name} to the rest of the board")
    return edges


def _spots(design: Design, names: list[str]) -> np.ndarray:
    spots = np.array([design.points[name] for name in names])
    gaps = pdist(spots)
    if gaps.min() <= _LEAST_GAP * gaps.max():
        is_nearest = (squareform(gaps) == gaps.min()) & ~np.eye(len(names), dtype=bool)
        one, two = (names[point] for point in np.argwhere(is_nearest)[0])
        raise Mistake(("points", two), f"{two} is too near to {one} for both to be drawn")
    return spots


def _given_places(design: Design, names: list[str]) -> np.ndarray:
    if design.grid.keys() != {*names} or len({*design.grid.values()}) != len(names):
        raise Mistake(("grid",), "`grid` must give each of the `points` a place of its own")
    return np.array([design.grid[name] for name in names])
