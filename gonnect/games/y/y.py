"""Y: one group must touch all three sides. In misère that loses, and Obtuse Y is on a hexagon."""

from dataclasses import replace

from gonnect.games.contract import EMPTY, Wording
from gonnect.games.kit import AnyOf, Goal, Graph, ReachingGame, hexagon, triangle


class Y(ReachingGame):
    name = "y"
    sizes = range(3, 20)
    standard_size = 13
    small_size = 9
    goals = (Goal("sides", AnyOf(3)),)
    endings = ("connection",)
    side_counts = (3,)
    wording = Wording(
        goal="Touch all three sides with one chain of your stones.",
        rules={
            "Connect": "Take turns to place a stone on an empty cell, Black first. You win when "
            "one chain of your stones touches all three sides. A corner belongs to two sides.",
            "No draws": "Stones never move, and a full board always holds one winning chain.",
        },
        endings={"connection": "A chain touches all three sides."},
    )

    def board(self) -> Graph:
        return triangle(self.size)


class MisereY(Y):
    name = "misere-y"
    title = "Misère Y"
    small_size = 8
    goals = (replace(Y.goals[0], loses=True),)
    facts = ("fills_board",)
    wording = Wording(
        goal="Do not touch all three sides with one chain of your stones.",
        rules={
            "Avoid": "Take turns to place a stone on an empty cell, Black first. You lose when "
            "one chain of your stones touches all three sides. A corner belongs to two sides.",
            "No way out": "You must move, and a full board always holds one such chain.",
        },
        endings={"connection": "A chain touches all three sides, and so loses."},
    )


class ObtuseY(Y):
    name = "obtuse-y"
    title = "Obtuse Y"
    sizes = range(2, 13)
    standard_size = 10
    small_size = 4
    wording = replace(
        Y.wording, goal="Touch all three painted sides, each two of the hexagon's, with one chain."
    )

    def board(self) -> Graph:
        board = hexagon(self.size)
        pairs = [{*board.sides[side - 1], *board.sides[side]} for side in (0, 2, 4)]
        return board.with_sides(pairs, [EMPTY] * 3)
