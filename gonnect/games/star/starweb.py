"""Starweb: each corner that a group holds is worth more than the last."""

from collections.abc import Mapping

from gonnect.games.contract import WHITE, Wording
from gonnect.games.geometry import Place, places_of
from gonnect.games.kit import Graph, ScoredGame, grid
from gonnect.games.kit.boards import heights
from gonnect.games.kit.scoring import PASSING, SCORED_ENDINGS


class Starweb(ScoredGame):
    """A hexagon of its size, with a notch in place of each corner."""

    name = "starweb"
    sizes = range(4, 11, 3)
    standard_size = 10
    small_size = 4
    tie_winner = WHITE
    facts = "passed", "wins_ties"
    landmarks = ("corners",)
    wording = Wording(
        goal="Gather the marked corners into large groups.",
        rules={
            "Play": f"Take turns to place a stone on an empty cell, Black first. {PASSING}",
            "Score": "A group scores 1 for its first corner, 2 more for its second, and so on. "
            "The higher total wins, and White wins if they are equal.",
        },
        endings=SCORED_ENDINGS,
    )

    def board(self) -> Graph:
        reach, towards = self.size - 1, heights(self.size)
        on_board = (towards.max(0) <= reach) & ((towards > 2 * reach // 3).sum(0) <= 1)
        board = grid(on_board, -0.5)
        corners = {place for place, near in board.neighbours.items() if near.count(None) in (1, 3)}
        arms = [corners.intersection(places_of(height == reach)) for height in towards]
        return board.with_sides(arms).with_landmarks(corners=corners).drawn(marked=corners)

    def tallies(self) -> Mapping[Place, int]:
        return dict.fromkeys(self.graph.landmarks["corners"], 1)

    def worth(self, count: int) -> int:
        return count * (count + 1) // 2
