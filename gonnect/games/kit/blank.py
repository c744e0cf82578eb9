"""A board, its goals and a game's own table, written into the state that kernels start from."""

from collections.abc import Collection, Sequence

import numpy as np

from gonnect.games.contract import BLACK, EMPTY, WHITE
from gonnect.games.kit import state as fields
from gonnect.games.kit.goals import AnyOf, Goal, marks, needed
from gonnect.games.kit.graph import Graph
from gonnect.games.kit.planes.position import FACT_PLANES
from gonnect.games.kit.state import NONE


def blank_state(
    graph: Graph,
    goals: Sequence[Goal],
    facts: Collection[str],
    landmarks: Sequence[str],
    extra_moves: int,
    tallies: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """`tallies` is by point: what a stone there adds to its group."""
    points = sorted(map(graph.point, graph.names))
    header = np.zeros(fields.HEADER, np.int16)
    header[fields.WIDTH], header[fields.POINTS] = graph.width, graph.width**2
    header[fields.MOVES], header[fields.VACANCIES] = graph.width**2 + extra_moves, len(points)
    header[fields.SIDES], header[fields.LANDMARKS] = len(graph.sides), len(landmarks)
    header[fields.FACTS] = marks([FACT_PLANES.index(fact) for fact in facts])
    header[fields.SLANT] = -2 * graph.row_shift
    header[[fields.CHAIN, fields.CHOSEN, fields.CHOSEN_NEXT]] = NONE
    for field, colour in (fields.BLACKS_SIDES, BLACK), (fields.WHITES_SIDES, WHITE):
        owners = enumerate(side.owner for side in graph.geometry.sides)
        header[field] = marks([side for side, owner in owners if owner == colour])
    _write_goals(header, goals, len(graph.sides))
    vacant = np.zeros(graph.width**2, np.int16)
    vacant[: len(points)] = points
    records = _records(graph, landmarks, points, tallies)
    return np.concatenate([header, records.ravel(), vacant, table], dtype=np.int16)


def _write_goals(header: np.ndarray, goals: Sequence[Goal], sides: int) -> None:
    _limit(len(goals), fields.MOST_GOALS, "goals")
    header[fields.GOALS] = len(goals)
    records = header[fields.FIRST_GOAL :].reshape(-1, 2, fields.GOAL)
    for goal, pair in zip(goals, records, strict=False):
        for colour, record in zip((BLACK, WHITE), pair, strict=True):
            ways = goal.of(colour)
            record[fields.NEEDED], record[fields.RANKS] = needed(ways), goal.ranks
            record[fields.LOSES] = goal.loses
            if isinstance(ways, AnyOf):
                _limit(ways.count, goal.ranks, "sides in an AnyOf")
                record[fields.SPAN] = marks(ways.sides or range(sides))
            else:
                _limit(len(ways), fields.MOST_WAYS, "ways to a goal")
                record[fields.SPAN] = marks([side for way in ways for side in way])
                record[fields.WAY_COUNT] = len(ways)
                record[fields.WAYS :][: len(ways)] = [marks(way) for way in ways]


def _records(
    graph: Graph, landmarks: Sequence[str], points: list[int], tallies: np.ndarray
) -> np.ndarray:
    """The last is the wall's."""
    wall = graph.width**2
    records = np.zeros((wall + 1, fields.RECORD), np.int16)
    records[:, fields.COLOUR], records[:, fields.SLOT] = fields.WALL, NONE
    records[points, fields.COLOUR], records[points, fields.SLOT] = EMPTY, range(len(points))
    records[:, fields.PARENT], records[:wall, fields.TALLY] = range(wall + 1), tallies
    for place, colour in graph.fixed.items():
        records[graph.point(place), fields.COLOUR] = colour
    parts = [*graph.sides, *(graph.landmarks[name] for name in landmarks)]
    _limit(len(parts), fields.MOST_MARKS, "sides and landmarks")
    for mark, places in enumerate(parts):
        records[[graph.point(place) for place in places], fields.RIM] |= 1 << mark
    records[:, fields.MARKS] = records[:, fields.RIM]
    records[:, fields.NEIGHBOURS :] = wall
    for place, around in graph.neighbours.items():
        _limit(len(around), fields.MOST_NEIGHBOURS, "neighbours of a point")
        touched = [wall if near is None else graph.point(near) for near in around]
        records[graph.point(place), fields.DEGREE :][: 1 + len(around)] = len(around), *touched
    return records


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise ValueError(f"the kit allows {most} {what}, not {count}")
