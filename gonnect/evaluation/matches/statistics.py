"""Elo differences and sequential tests. The unit is a pair of games on one opening."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

MAX_SPRT_ELO = 1000

_PAIR_SCORES = np.linspace(0, 1, 5)
# Eight even pairs' worth of games that are nearly independent: those of a pair may be alike.
_PRIOR_SPREADS = 2.0, 1.1


class Estimate(NamedTuple):
    """An Elo figure and its 95% interval. Where no game sets a bound, that end is infinite."""

    elo: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    @property
    def span(self) -> str:
        if math.isinf(self.high):
            return "any" if math.isinf(self.low) else f"{self.low:+.0f} or more"
        if math.isinf(self.low):
            return f"{self.high:+.0f} or less"
        return f"{self.low:+.0f} to {self.high:+.0f}"

    def figures(self, digits: int | None = None) -> dict[str, float | None]:
        """For JSON, which has no infinity: an open end is None."""
        values = self if digits is None else (round(value, digits) for value in self)
        named = zip(("elo", "elo_low", "elo_high"), values, strict=True)
        return {key: value if math.isfinite(value) else None for key, value in named}

    def __str__(self) -> str:
        return f"{self.elo:+.0f} Elo (95%: {self.span})"


def elo_of(score: float) -> float:
    if score in (0, 1):
        return math.inf if score else -math.inf
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def games_per_pair(matches: Iterable[Sequence[float]]) -> float:
    """How many independent games would measure a score as well as a pair of these matches does.

    An opening that decides the game gives each player one win, so pairs may vary less than two
    games would. Only pairs that could have varied show that, and a lopsided match has few.
    """
    of_games, of_pairs = _PRIOR_SPREADS
    for scores in matches:
        mean = sum(scores) / len(scores)
        of_games += (len(scores) - 1) * mean * (1 - mean)
        of_pairs += sum((score - mean) ** 2 for score in scores)
    return of_games / of_pairs


def estimate(pair_scores: Sequence[float], odd_game: float | None = None) -> Estimate:
    """The figure of a clean sweep is half a game short, and its interval is open."""
    scores = [*pair_scores, *pair_scores, *([] if odd_game is None else [odd_game])]
    games = len(pair_scores) * games_per_pair([pair_scores]) if len(pair_scores) else 0
    games += odd_game is not None
    mean, least = float(np.mean(scores)), 0.5 / (len(scores) + 1)
    low, high = map(elo_of, share_interval(mean * games, games))
    return Estimate(elo_of(min(max(mean, least), 1 - least)), low, high)


def share_interval(count: float, total: float) -> tuple[float, float]:
    """Clopper and Pearson's, at 95%. Unlike Wilson's, it holds for shares near 0 and 1 too."""
    rest = total - count
    low = float(least_share(count, rest)) if count else 0.0
    return low, 1 - float(least_share(rest, count)) if rest else 1.0


def least_share(wins: Any, losses: Any) -> Any:
    """The low end of that interval, for numbers or arrays. Neither need be whole."""
    from scipy.special import betaincinv

    return betaincinv(wins, losses + 1, 0.025)


@dataclass(frozen=True)
class Sprt:
    """A test of Elo = `low` against Elo = `high`, wrong either way at most `error` of the time."""

    low: float
    high: float
    error: float = 0.05

    @property
    def bound(self) -> float:
        return math.log((1 - self.error) / self.error)

    def log_likelihood_ratio(self, pair_scores: Sequence[float]) -> float:
        """Each hypothesis takes the five-outcome distribution that best fits, given its mean."""
        counts = np.bincount(np.rint(np.multiply(pair_scores, 4)).astype(int), minlength=5) + 1e-3
        return _best_fit(counts, score_of(self.high)) - _best_fit(counts, score_of(self.low))

    def verdict(self, pair_scores: Sequence[float]) -> str | None:
        """`high` or `low` once one is accepted."""
        ratio = self.log_likelihood_ratio(pair_scores)
        return None if abs(ratio) < self.bound else "high" if ratio > 0 else "low"


def _best_fit(counts: np.ndarray, mean: float) -> float:
    """The greatest log likelihood, up to a constant, among distributions of this mean."""
    from scipy.optimize import brentq

    gaps = _PAIR_SCORES - mean
    inside = 1 - 1e-12
    tilt = brentq(
        lambda t: counts @ (gaps / (1 + t * gaps)), -inside / gaps[-1], -inside / gaps[0], xtol=1e-9
    )
    return float(-counts @ np.log1p(tilt * gaps))
