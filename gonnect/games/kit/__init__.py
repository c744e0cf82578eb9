"""What games are made from: boards as graphs, groups, goals, scores, and the usual planes.

docs/adding-a-game.md is the guide. Kernels are made from the modules `state`, `kernels`, `planes`,
`goal_planes` and `loops`.
"""

from gonnect.games.kit.boards import grid, hexagon, pentagon, rhombus, triangle
from gonnect.games.kit.game import GraphGame
from gonnect.games.kit.goals import AnyOf, Goal
from gonnect.games.kit.graph import Graph
from gonnect.games.kit.reaching import ReachingGame
from gonnect.games.kit.scoring import ScoredGame

__all__ = [
    "AnyOf",
    "Goal",
    "Graph",
    "GraphGame",
    "ReachingGame",
    "ScoredGame",
    "grid",
    "hexagon",
    "pentagon",
    "rhombus",
    "triangle",
]
