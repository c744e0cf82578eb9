"""Exo-Hex: the group that holds the most of the stones around the board wins."""

from collections.abc import Mapping
from dataclasses import replace

from gonnect.games.contract import BLACK, WHITE, Wording
from gonnect.games.geometry import Place, grid_geometry
from gonnect.games.kit import AnyOf, Goal, Graph, ScoredGame, grid
from gonnect.games.kit.boards import heights, rim
from gonnect.games.kit.scoring import BEST_GROUP, PASSING, SCORED_ENDINGS


class ExoHex(ScoredGame):
    """Its sides are the twelve strings of exo-stones, black and white in turn."""

    name = "exo-hex"
    sizes = range(3, 12, 2)
    standard_size = 7
    small_size = 5
    compares_groups = True
    goals = (Goal("strings", black=AnyOf(3, range(0, 12, 2)), white=AnyOf(3, range(1, 12, 2))),)
    wording = Wording(
        goal="Join the most of your stones outside the board into one group.",
        rules={
            "Play": f"Take turns to place a stone on an empty cell, Black first. {PASSING}",
            "Score": "The stones around the board belong to groups like any other. A group is "
            f"worth the number of them that it holds. {BEST_GROUP}",
        },
        endings=SCORED_ENDINGS,
    )

    def board(self) -> Graph:
        outside = [cell for index, cell in enumerate(rim(self.size + 1)) if index % self.size]
        length = len(outside) // 12
        strings = [outside[first : first + length] for first in range(0, len(outside), length)]
        fixed = {cell: (BLACK, WHITE)[n % 2] for n, cells in enumerate(strings) for cell in cells}
        in_play = heights(self.size + 1).max(0) < self.size
        board = grid(in_play, -0.5, margin=1)
        for cell in fixed:
            in_play[cell] = True
        return replace(board, geometry=grid_geometry(in_play, -0.5), sides=strings, fixed=fixed)

    def tallies(self) -> Mapping[Place, int]:
        return dict.fromkeys(self.graph.fixed, 1)

    def worth(self, count: int) -> int:
        return count
