"""Side Stitch: the group that touches the most of an odd number of sides wins."""

from gonnect.games.contract import EMPTY, Wording
from gonnect.games.kit import Graph, ScoredGame, hexagon
from gonnect.games.kit.boards import rim
from gonnect.games.kit.scoring import BEST_GROUP, PASSING, SCORED_ENDINGS

SIDES = {4: 9, 6: 5, 7: 9, 8: 7, 10: 9}  # By size.


class SideStitch(ScoredGame):
    name = "side-stitch"
    title = "Side Stitch"
    sizes = tuple(SIDES)
    standard_size = 8
    small_size = 4
    counts_sides = compares_groups = True
    side_counts = range(3, 15)
    wording = Wording(
        goal="Touch the most painted sides with one group.",
        rules={
            "Play": f"Take turns to place a stone on an empty cell, Black first. {PASSING}",
            "Score": "A group is worth the number of sides that it touches. The cell where two "
            f"sides meet is on both. {BEST_GROUP}",
        },
        endings=SCORED_ENDINGS,
    )

    def board(self) -> Graph:
        cells, count = rim(self.size), SIDES[self.size]
        steps, round_trip = len(cells) // count, [*cells, cells[0]]
        sides = [round_trip[side * steps :][: steps + 1] for side in range(count)]
        return hexagon(self.size).with_sides(sides, [EMPTY] * count)

    def worth(self, count: int) -> int:
        return count
