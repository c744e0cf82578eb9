"""All that a view shows of a position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from gonnect.games.contract import COLOUR_NAMES, STONE_NAMES, Game
from gonnect.games.drawing.layout import Layout, Line, layout_of


class Position(Protocol):
    """A `Board`, which draws itself with this package."""

    game: Game

    @property
    def last_steps(self) -> list[str]: ...
    def stones(self, colour: str) -> list[str]: ...
    def links(self) -> list[tuple[str, str]]: ...
    def score(self, colour: str) -> tuple[int, ...]: ...
    def winning_chain(self) -> list[str]: ...


@dataclass(frozen=True)
class Scene:
    layout: Layout
    stones: Mapping[str, str]
    """The colour on each point that holds one."""
    links: Sequence[tuple[str, str]]
    scores: Mapping[str, Sequence[int]]
    """By colour; empty in a game that keeps none."""
    last: Sequence[str]
    """The points of the last turn, or of the one under way."""
    chain: Sequence[str]

    @classmethod
    def of(cls, board: Position) -> Self:
        layout = layout_of(board.game)
        colours = STONE_NAMES if board.game.has_grey else COLOUR_NAMES
        scores = {colour: board.score(colour) for colour in COLOUR_NAMES.values()}
        return cls(
            layout,
            stones={point: colour for colour in colours.values() for point in board.stones(colour)},
            links=board.links(),
            scores=scores if any(scores.values()) else {},
            last=[step for step in board.last_steps if step in layout.spots],
            chain=board.winning_chain(),
        )

    @property
    def caption(self) -> str:
        """The score in words, if there is one."""
        each = (
            f"{colour.title()} {'-'.join(map(str, numbers)) or 0}"
            for colour, numbers in self.scores.items()
        )
        return f"Score: {', '.join(each)}" if self.scores else ""

    def filled(self, colour: str) -> list[Line]:
        """The cells that stones of a colour fill, or the regions that they have claimed."""
        if claims := self.layout.claims:
            return [claims[min(link), max(link)] for link in self.links_of(colour)]
        points = (point for point, held in self.stones.items() if held == colour)
        return [self.layout.cells[point] for point in points] if self.layout.fills_cells else []

    def links_of(self, colour: str) -> list[tuple[str, str]]:
        return [link for link in self.links if self.stones.get(link[0]) == colour]
