"""What a run reports. The trainer speaks; the terminal, TensorBoard and `metrics.jsonl` listen."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gonnect.evaluation.matches.match import Match
from gonnect.games import Board
from gonnect.players import Analysis

from .stage import Stage


@dataclass(frozen=True)
class Counters:
    """Over the whole run, across resumes. `samples` counts what the learner has trained on."""

    seconds: float = 0.0
    games: int = 0
    samples: int = 0
    steps: int = 0


@dataclass(frozen=True)
class Started:
    """Once, as training begins. `config.flat()` gives the settings by dotted keys."""

    path: Path
    config: Stage
    counters: Counters
    summary: str
    plan: tuple[str, ...] = ()
    """A few lines."""


@dataclass(frozen=True)
class Progressed:
    """After each round."""

    counters: Counters
    done: float | None
    """The share of the budget that is spent, if there is a budget."""
    size: int
    """Of the board that the run has reached."""


@dataclass(frozen=True)
class Evaluating:
    """A game of the matches after training has ended. It may come from another thread."""

    label: str
    games: int
    total: int | None


@dataclass(frozen=True)
class Measured:
    """With each line of `metrics.jsonl`, whose figures are the `scalars`."""

    counters: Counters
    scalars: dict[str, float]


@dataclass(frozen=True)
class Illustrated:
    counters: Counters
    opening: Analysis
    sample_game: Board


@dataclass(frozen=True)
class Noted:
    """A notice or a warning."""

    text: str


@dataclass(frozen=True)
class Ended:
    """The last event, and also what `train` returns."""

    path: Path
    config: Stage
    counters: Counters
    is_finished: bool
    """Whether the budget is spent, rather than the run interrupted."""
    final_match: Match | None = None
    is_exhausted: bool = False
    """Whether its data set has no more to teach."""


Event = Started | Progressed | Evaluating | Measured | Illustrated | Noted | Ended
Listener = Callable[[Event], None]
