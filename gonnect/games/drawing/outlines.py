"""The plane geometry of cells and rims. A spot is a complex number here, and y runs down."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

Polygon = Sequence[complex]
Stretch = tuple[complex, complex]

SQUARE = 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j, -0.5 - 0.5j
HEXAGON = tuple(cmath.rect(3**-0.5, math.radians(angle)) for angle in range(-30, 330, 60))
"""Both run clockwise from the top of the right side."""

_ROUND = tuple(cmath.rect(1, math.radians(angle)) for angle in range(0, 360, 20))
_HAIR = 0.02  # What is nearer than this touches.


def stretches(polygon: Polygon) -> Iterator[Stretch]:
    return pairwise([*polygon, polygon[0]])


def nearest_cell(spot: complex, others: Iterable[complex], reach: float) -> Polygon:
    """What lies within `reach` of a spot, and nearer to it than to the others."""
    cell: Polygon = [spot + reach * corner for corner in _ROUND]
    for other in others:
        if 0 < abs(other - spot) < 2 * reach:
            cell = list(_nearer_part(cell, spot, other))
    return cell


def _nearer_part(cell: Polygon, spot: complex, other: complex) -> Iterator[complex]:
    for start, end in stretches(cell):
        before, after = (abs(at - spot) ** 2 - abs(at - other) ** 2 for at in (start, end))
        if before <= 0:
            yield start
        if before * after < 0:
            yield start + (end - start) * before / (before - after)


def bare_stretches(cell: Polygon, neighbours: Iterable[Polygon]) -> Iterator[Stretch]:
    """The parts of a cell's outline that no neighbour shares. Its corner may lie mid-stretch."""
    theirs = [stretch for polygon in neighbours for stretch in stretches(polygon)]
    for start, end in stretches(cell):
        cuts = {start, end, *(corner for corner, _ in theirs if _lies_on(corner, (start, end)))}
        for one, two in pairwise(sorted(cuts, key=lambda cut: abs(cut - start))):
            is_shared = any(_lies_on((one + two) / 2, stretch) for stretch in theirs)
            if abs(two - one) > _HAIR and not is_shared:
                yield one, two


def room(spot: complex, cell: Polygon) -> float:
    """The radius of the largest disc round a spot that its cell holds."""
    return min(_gap(spot, stretch) for stretch in stretches(cell))


def _lies_on(spot: complex, stretch: Stretch) -> bool:
    return _gap(spot, stretch) < _HAIR


def _gap(spot: complex, stretch: Stretch) -> float:
    start, end = stretch
    along = ((spot - start) / (end - start)).real if end != start else 0
    return abs(start + min(max(along, 0), 1) * (end - start) - spot)


def beside(line: Sequence[complex], gap: float) -> list[complex]:
    """A line that runs clockwise, moved outwards."""
    around = zip([line[0], *line], line, [*line[1:], line[-1]], strict=False)
    return [at + cmath.rect(gap, cmath.phase(1j * (last - ahead))) for last, at, ahead in around]
