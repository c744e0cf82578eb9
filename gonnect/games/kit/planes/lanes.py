"""Shortest paths on any graph, from many sources at once.

A point's distances lie side by side, one *lane* for each source, so that one vector instruction
serves them all. A few sweeps of the board cost about what one breadth-first search does.
"""

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games.kit.planes.distances import FAR
from gonnect.games.kit.planes.position import fill
from gonnect.games.kit.planes.vectors import LANES, is_any, least, load, repeated, store
from gonnect.games.kit.state import MOST_NEIGHBOURS, NEIGHBOURS, POINTS, at, degree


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
    """As `distances.spread`, along a state's graph.

    Bit i of a point's `bars` shuts the way from its neighbour i. It may be empty.
    """
    wall, count = wide(state[POINTS]), 0
    # A point that can be entered, and its neighbours.
    ways = np.empty((wall, 1 + MOST_NEIGHBOURS), np.uint16)
    for point in range(wall):
        row, barred = ways[np.uint32(count)], bars[point] if len(bars) else 0
        row[0] = point
        for index in range(MOST_NEIGHBOURS):
            row[1 + index] = wall if barred >> index & 1 else state[at(point, NEIGHBOURS + index)]
        count += cost[point] < FAR
    step = 1
    while _sweep(state, lanes, cost, ways[:count][::step]):
        step = -step


@kernel
def _sweep(state: np.ndarray, lanes: np.ndarray, cost: np.ndarray, ways: np.ndarray) -> bool:
    changes = repeated(0)
    for index in range(len(ways)):
        way, nearest = ways[index], repeated(FAR)
        for near in way[1], way[2], way[3], way[4], way[5], way[6]:
            nearest = least(nearest, load(lanes, LANES * near))
        if degree(state, wide(way[0])) > 6:
            for near in way[7], way[8], way[9]:
                nearest = least(nearest, load(lanes, LANES * near))
        here = load(lanes, LANES * way[0])
        best = least(here, nearest + cost[way[0]])
        changes |= best ^ here
        store(lanes, LANES * way[0], best)
    return is_any(changes)
