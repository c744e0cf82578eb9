"""Star: each group scores the cells of the border that it touches, less two."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from gonnect.games.contract import EMPTY, Wording
from gonnect.games.geometry import Place, grid_spot, grid_steps, places_of
from gonnect.games.kit import Graph, ScoredGame, grid
from gonnect.games.kit.scoring import PASSING, SCORED_ENDINGS


class Star(ScoredGame):
    """Its sides have `size` and `size` - 1 cells in turn."""

    name = "star"
    sizes = range(3, 13)
    standard_size = 6
    small_size = 5
    shares_border = True
    wording = Wording(
        goal="Touch many cells of the border with few groups.",
        rules={
            "Play": f"Take turns to place a stone on an empty cell, Black first. {PASSING}",
            "Score": "A group scores two less than the number of border cells that it touches, or "
            "nothing. Those are the cells just outside the board, and they connect nothing. The "
            "higher total wins, and equal totals are a draw.",
        },
        endings=SCORED_ENDINGS,
    )

    def board(self) -> Graph:
        last, (r, q) = 2 * self.size - 3, np.indices((2 * self.size - 2,) * 2)
        least, most = self.size - 1, 3 * self.size - 4
        on_board = (least <= q + r) & (q + r <= most)
        lines = r == 0, q == last, q + r == most, r == last, q == 0, q + r == least
        board = grid(on_board, 0.5).with_sides([places_of(on_board & line) for line in lines])
        return board.drawn(beyond={grid_spot(cell, 0.5): EMPTY for _, cell in _contacts(board)})

    def tallies(self) -> Mapping[Place, int]:
        return Counter(place for place, _ in _contacts(self.graph))

    def worth(self, count: int) -> int:
        return max(count - 2, 0)


def _contacts(board: Graph) -> list[tuple[Place, Place]]:
    """Each cell of the rim, with each cell of the border that it touches."""
    steps = grid_steps(0.5)
    pairs = [((r, c), (r + down, c + across)) for r, c in board.names for down, across in steps]
    return [(place, cell) for place, cell in pairs if cell not in board.names]
