"""Cross: on a hexagon, a Y wins and a line loses."""

from gonnect.games.contract import Wording
from gonnect.games.kit import Goal, Graph, ReachingGame, hexagon

YS = [{0, 2, 4}, {1, 3, 5}]
LINES = [{0, 3}, {1, 4}, {2, 5}]


class Cross(ReachingGame):
    name = "cross"
    sizes = range(3, 11)
    standard_size = 7
    small_size = 4
    goals = Goal("y", YS), Goal("line", LINES, loses=True)
    endings = "y", "line"
    side_counts = (6,)
    wording = Wording(
        goal="Join three sides, no two of them neighbours. Do not join two opposite sides first.",
        rules={
            "Win": "Take turns to place a stone on an empty cell, Black first. You win with a Y: "
            "a chain on three sides, no two of which are neighbours. A corner is on two sides.",
            "Lose": "You lose with a line: a chain on two opposite sides that is not also a Y. "
            "You must move, even if every move loses.",
        },
        endings={"y": "A chain makes a Y.", "line": "A chain joins opposite sides, and so loses."},
        setup="only one side can have won",
    )

    def board(self) -> Graph:
        return hexagon(self.size)
