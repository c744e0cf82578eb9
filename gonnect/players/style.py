"""How a bot searches and chooses. docs/methods.md has the evidence for the defaults."""

from dataclasses import dataclass

from gonnect.games import Game
from gonnect.games.repetition import hidden_history
from gonnect.players.player import Budget
from gonnect.search.outcome import LEAST_RIVAL_VISITS
from gonnect.search.settings import Puct, SearchSettings

BRIEF_VISITS = 2 * LEAST_RIVAL_VISITS


@dataclass(frozen=True)
class Style:
    """The settings that may follow a bot's budget, as in `PATH@200,c=1.5`."""

    c: float = Puct().c
    """PUCT's exploration constant."""
    fpu: float = 0.38
    """The first-play reduction."""
    sharpness: float = 0.48
    """The power of the priors. Gumbel's targets teach a policy that is too sure for PUCT."""
    variety: float = 0.02
    """In the opening, draw among the well-visited moves within this value of the best."""
    temperature: float = 0.0
    """Above zero, draw every move in proportion to visits ** (1 / temperature): a weaker bot."""
    exact: bool = False
    """Never use int8."""
    caution: float = 0.6
    """Play the move with the best Q - caution / √visits. At 0, play the most visited."""
    threads: int = 0
    """For one search. At 0, a search with no limit of visits takes the player's `cores`."""
    focus: float = 0.2
    """A position's value weighs each move by its visits ** (1 + focus)."""
    merge: bool = True
    """Search a position once, whatever the order of the moves that reach it."""

    @classmethod
    def suiting(cls, budget: Budget) -> "Style":
        """Brief searches play exams and ratings. They stay fixed, so that stored ones compare."""
        if _is_brief(budget):
            return cls(fpu=0.2, sharpness=0.65, variety=0.05, focus=0.0, merge=False)
        return cls()

    def identity(self, budget: Budget) -> str:
        """Stored ratings know a bot by this, so the later settings are named only if they act."""
        acts = {
            "caution": self.caution > 0 and not _is_brief(budget),
            "threads": self.threads > 1,
            "focus": self.focus > 0,
            "merge": self.merge,
        }
        named = {key: value for key, value in vars(self).items() if acts.get(key, True)}
        return ",".join(f"{key}={value:g}" for key, value in named.items())

    def search_settings(self, game: Game, plane_count: int) -> SearchSettings:
        return SearchSettings(
            Puct(self.c, self.fpu),
            sharpness=self.sharpness,
            caution=self.caution,
            focus=self.focus,
            merges=self.merge and _planes_tell_all(game, plane_count),
        )


def _is_brief(budget: Budget) -> bool:
    return budget.visits is not None and budget.visits <= BRIEF_VISITS


def _planes_tell_all(game: Game, plane_count: int) -> bool:
    """The contract promises it of `stones`. A user's game may not have been checked."""
    is_checked = type(game).__module__.startswith("gonnect.")
    return plane_count >= game.plane_count("stones") and (is_checked or not hidden_history(game))
