"""How a bot searches and chooses. docs/methods.md has the evidence for the defaults."""

from dataclasses import dataclass

from gonnect.games import Game
from gonnect.games.registry import is_ours
from gonnect.games.repetition import hidden_history
from gonnect.search.settings import Puct, SearchSettings

SEARCH_VERSION = 1
"""Raise it when a bot would play otherwise under the same settings: stored results name it."""


@dataclass(frozen=True)
class Style:
    """The settings that may follow a bot's budget, as in `PATH@200,c=1.5`."""

    c: float = Puct().c
    """PUCT's exploration constant."""
    fpu: float = 0.38
    """The first-play reduction."""
    sharpness: float = 0.48
    """The power of the priors. Below 1 the search looks at more moves, since Gumbel's targets
    teach a policy that is too sure for PUCT."""
    variety: float = 0.02
    """For the first 2 × size moves, draw among those that have a third of the best one's visits
    and are within this much of its value."""
    temperature: float = 0.0
    """Above zero, draw every move in proportion to visits ** (1 / temperature): a weaker bot."""
    exact: bool = False
    """Keep to float32. Otherwise a CPU uses int8 on the sizes where that is accurate enough."""
    caution: float = 0.6
    """Of the moves with 8 visits and a fifth of the most visited one's, play that with the best
    Q - caution / √visits. At 0, play the most visited."""
    threads: int = 0
    """For one search. At 0, a search by time alone takes every core, up to eight. One with a count
    of visits, on a GPU or in a match takes one."""
    focus: float = 0.2
    """A position's value weighs each move by its visits ** (1 + focus). At 0 it is the mean."""
    merge: bool = True
    """Search a position once, whatever the order of the moves that reach it."""

    @property
    def identity(self) -> str:
        """Stored results know a bot's search by this. One thread is the same as the default."""
        named = {key: n for key, n in vars(self).items() if key != "threads" or n > 1}
        return ",".join(f"{key}={n:g}" for key, n in (named | {"search": SEARCH_VERSION}).items())

    def search_settings(self, game: Game, plane_count: int) -> SearchSettings:
        return SearchSettings(
            Puct(self.c, self.fpu),
            sharpness=self.sharpness,
            caution=self.caution,
            focus=self.focus,
            merges=self.merge and _planes_tell_all(game, plane_count),
        )


def _planes_tell_all(game: Game, plane_count: int) -> bool:
    """The contract promises it of `stones`. A user's game may not have been checked."""
    has_stones = plane_count >= game.plane_count("stones")
    return has_stones and (is_ours(game.name) or not hidden_history(game))
