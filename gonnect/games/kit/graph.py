"""A board as a graph that is laid into a square grid, and the symmetries of its drawing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gonnect.games.geometry import Geometry, Place, Side, grid_steps

Places = Collection[Place]


@dataclass(frozen=True)
class Graph:
    width: int
    """Of the grid."""
    names: Mapping[Place, str]
    """Of the points that can be played."""
    geometry: Geometry
    """Its spots and edges are the graph's, with those of `fixed`."""
    sides: Sequence[Places] = ()
    """The parts of the board that goals speak of, by their numbers here."""
    landmarks: Mapping[str, Places] = field(default_factory=dict)
    """Other parts, which a game may show to its network and test in its kernels."""
    fixed: Mapping[Place, int] = field(default_factory=dict)
    """Stones outside the board, by colour, that join groups like any other."""
    row_shift: float = 0.0
    """±0.5 if the edges are just those of a lattice of hexagons. That is faster."""
    columns: Sequence[str] = ()
    rows: Sequence[str] = ()
    naming: str = ""
    """How points are named, if not by `columns` and `rows`."""

    def drawn(self, **changes: Any) -> Self:
        """With other values for some fields of its `Geometry`."""
        return replace(self, geometry=replace(self.geometry, **changes))

    def with_sides(self, sides: Sequence[Places], owners: Sequence[int] = ()) -> Self:
        """Sides that have `owners`, be they EMPTY, are painted."""
        painted = [Side(*pair) for pair in zip(sides, owners, strict=bool(owners))]
        return replace(self, sides=sides).drawn(sides=painted)

    def with_landmarks(self, **landmarks: Places) -> Self:
        return replace(self, landmarks={**self.landmarks, **landmarks})

    def point(self, place: Place) -> int:
        return place[0] * self.width + place[1]

    @cached_property
    def neighbours(self) -> dict[Place, list[Place | None]]:
        """Clockwise. On a lattice every place has six, some of which may be None."""
        spots = self.geometry.spots
        if self.row_shift:
            steps = grid_steps(self.row_shift)
            around = {(r, c): [(r + down, c + across) for down, across in steps] for r, c in spots}
            return {place: [p if p in spots else None for p in around[place]] for place in spots}
        touched: dict[Place, list[Place]] = {place: [] for place in spots}
        for one, two in self.geometry.edges:
            touched[one].append(two)
            touched[two].append(one)

        def clockwise(place: Place) -> list[Place | None]:
            offsets = [complex(*spots[near]) - complex(*spots[place]) for near in touched[place]]
            return [touched[place][index] for index in np.argsort(np.angle(offsets))]

        return {place: clockwise(place) for place in spots}

    def motions(self) -> Iterator[dict[Place, Place]]:
        """The turns and flips of the drawing that keep the graph. The identity is first."""
        places = list(self.geometry.spots)
        spots = np.array([complex(*spot) for spot in self.geometry.spots.values()])
        spots -= spots.mean()
        edges = {frozenset(edge) for edge in self.geometry.edges}
        farthest = np.flatnonzero(np.isclose(abs(spots), abs(spots).max()))
        for source in spots, spots.conj():
            for target in farthest:
                moved = source * spots[target] / source[farthest[0]]
                gaps = abs(moved[:, None] - spots)
                if gaps.min(1).max() < 1e-3:
                    motion = {p: places[i] for p, i in zip(places, gaps.argmin(1), strict=True)}
                    if all(frozenset(map(motion.get, edge)) in edges for edge in edges):
                        yield motion
