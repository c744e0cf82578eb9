"""Hex: on a rhombus, Black joins top and bottom, and White left and right. In misère it loses."""

from dataclasses import replace
from typing import ClassVar

from gonnect.games.contract import BLACK, WHITE, Wording
from gonnect.games.kit import Graph, ReachingGame, rhombus
from gonnect.games.kit.boards import OPPOSITE_SIDES


class Hex(ReachingGame):
    name = "hex"
    sizes = range(3, 20)
    standard_size = 11
    small_size = 7
    goals = (OPPOSITE_SIDES,)
    facts: ClassVar[tuple[str, ...]] = ("own_sides",)
    endings = ("connection",)
    side_counts = (4,)
    wording = Wording(
        goal="Black joins the top and the bottom. White joins the left and the right.",
        rules={
            "Connect": "Take turns to place a stone on an empty cell, Black first. You win when a "
            "chain of your stones joins your two sides. A corner belongs to both of its sides.",
            "No draws": "Stones never move, and a full board always holds one winning chain.",
        },
        endings={"connection": "A chain joins its two sides."},
    )

    def board(self) -> Graph:
        return rhombus(self.size)

    def owner_beyond(self, row: int, column: int) -> int:
        return WHITE if 0 <= row < self.size else BLACK


class MisereHex(Hex):
    name = "misere-hex"
    title = "Misère Hex"
    sizes = range(2, 20)
    small_size = 6
    goals = (replace(OPPOSITE_SIDES, loses=True),)
    facts = "own_sides", "fills_board"
    wording = Wording(
        goal="Do not join your sides. Black has the top and the bottom, and White the others.",
        rules={
            "Avoid": "Take turns to place a stone on an empty cell, Black first. You lose when a "
            "chain of your stones joins your two sides. A corner belongs to both of its sides.",
            "No way out": "You must move, and a full board always holds one such chain.",
        },
        endings={"connection": "A chain joins its two sides, and so loses."},
    )
