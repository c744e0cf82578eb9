"""What games are made from: boards as graphs, groups, goals, scores, and the usual planes.

docs/kit.md is its manual.
"""

from gonnect.games.kit.boards import (
    OPPOSITE_OWNERS,
    OPPOSITE_SIDES,
    four_sides,
    grid,
    hexagon,
    pentagon,
    rhombus,
    square,
    triangle,
)
from gonnect.games.kit.game import GraphGame
from gonnect.games.kit.goals import AnyOf, Goal
from gonnect.games.kit.graph import Graph
from gonnect.games.kit.placing import PlacementGame
from gonnect.games.kit.reaching import ReachingGame
from gonnect.games.kit.scoring import ScoredGame
from gonnect.games.kit.state import WALL

__all__ = [
    "OPPOSITE_OWNERS",
    "OPPOSITE_SIDES",
    "WALL",
    "AnyOf",
    "Goal",
    "Graph",
    "GraphGame",
    "PlacementGame",
    "ReachingGame",
    "ScoredGame",
    "four_sides",
    "grid",
    "hexagon",
    "pentagon",
    "rhombus",
    "square",
    "triangle",
]
