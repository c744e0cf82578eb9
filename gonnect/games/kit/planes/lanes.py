"""Shortest paths on any graph, from many sources at once.

A point's distances lie side by side, one *lane* for each source, so that one vector instruction
serves them all. A few sweeps of the board cost about what one breadth-first search does.
"""

from functools import reduce
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games.kit.planes.distances import FAR
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.state import NEIGHBOURS, POINTS, at, degree

LANES = 32


@allocating_kernel
def new_lanes(state: np.ndarray) -> np.ndarray:
    """uint8 (points and the wall, LANES), in which nothing is reached yet."""
    lanes = np.empty((state[POINTS] + 1, LANES), np.uint8)
    fill(lanes.reshape(-1), FAR)
    return lanes


@kernel
def read_lane(lanes: np.ndarray, lane: int, distance: np.ndarray) -> None:
    for point in range(len(lanes)):
        distance[point] = lanes[point, np.uint32(lane)]


@allocating_kernel
def walk(state: np.ndarray, lanes: np.ndarray, cost: np.ndarray, bars: np.ndarray) -> None:
    """As `distances.spread`, along a state's graph. The arrays are by point.

    Bit i of a point's `bars` shuts the way from its neighbour i. It may be empty.
    """
    wall, count = wide(state[POINTS]), 0
    ways = np.empty((wall, 10), np.uint16)  # A point that can be entered, and its neighbours.
    for point in range(wall):
        row, barred = ways[np.uint32(count)], bars[point] if len(bars) else 0
        row[0] = point
        for index in range(9):
            row[1 + index] = wall if barred >> index & 1 else state[at(point, NEIGHBOURS + index)]
        count += cost[point] < FAR
    step = 1
    while _sweep(state, lanes, cost, ways[:count][::step]):
        step = -step


@kernel
def _sweep(state: np.ndarray, lanes: np.ndarray, cost: np.ndarray, ways: np.ndarray) -> bool:
    has_changed = False
    for index in range(len(ways)):
        way = ways[index]
        point, near = way[0], (way[1], way[2], way[3], way[4], way[5], way[6])
        has_changed |= _lower(lanes, point, near, cost[point])
        if degree(state, wide(point)) > len(near):
            has_changed |= _lower(lanes, point, (way[7], way[8], way[9]), cost[point])
    return has_changed


@intrinsic
def _lower(typing_context: Any, lanes: Any, point: Any, near: Any, cost: Any) -> Any:
    """lanes[point] = min(lanes[point], min(lanes[near]) + cost). Returns whether that changed it.

    numba cannot make vectors of this, since the rows might overlap for all that it knows.
    """
    vector, number, bits = ir.VectorType(ir.IntType(8), LANES), ir.IntType(32), ir.IntType(LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, target, sources, step = arguments
        data = context.make_array(lanes)(context, builder, array).data
        rows = builder.bitcast(data, vector.as_pointer())

        def row(index: Any) -> Any:
            return builder.gep(rows, [builder.zext(index, number)])

        def least(one: Any, two: Any) -> Any:
            return builder.select(builder.icmp_unsigned("<", one, two), one, two)

        indices = target, *cgutils.unpack_tuple(builder, sources)
        old, *others = (builder.load(row(index), align=1) for index in indices)
        first = builder.insert_element(vector(None), step, number(0))
        steps = builder.shuffle_vector(first, first, ir.VectorType(number, LANES)(None))
        new = least(old, builder.add(reduce(least, others), steps))
        builder.store(new, row(target), align=1)
        changes = builder.bitcast(builder.icmp_unsigned("!=", old, new), bits)
        return builder.icmp_unsigned("!=", changes, bits(0))

    return numba.boolean(lanes, point, near, cost), generate
