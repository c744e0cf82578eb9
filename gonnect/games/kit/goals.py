"""Goals: the sets of a board's sides that one group may reach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gonnect.games.contract import BLACK
from gonnect.games.kit.planes.goals import PATH_FACTS
from gonnect.games.kit.planes.position import for_both

Ways = Sequence[Collection[int]]
"""Sets of sides, all of one size."""


@dataclass(frozen=True)
class AnyOf:
    """So many of these sides, or of all that the board has."""

    count: int
    sides: Collection[int] | None = None


@dataclass(frozen=True)
class Goal:
    name: str
    """In the names of its planes."""
    black: Ways | AnyOf
    white: Ways | AnyOf | None = None
    """By default, as for Black."""
    loses: bool = False

    def of(self, colour: int) -> Ways | AnyOf:
        return self.black if colour == BLACK or self.white is None else self.white

    @property
    def ranks(self) -> int:
        """The nearest sides that have planes."""
        return min(3, max(needed(self.black), needed(self.white or self.black)))

    @property
    def planes(self) -> tuple[str, ...]:
        facts = *("nearest", "second", "third")[: self.ranks], *PATH_FACTS
        return for_both(*(f"{self.name}_{fact}" for fact in facts))


def needed(ways: Ways | AnyOf) -> int:
    return ways.count if isinstance(ways, AnyOf) else len(ways[0])


def marks(sides: Collection[int]) -> int:
    return sum(1 << side for side in set(sides))
