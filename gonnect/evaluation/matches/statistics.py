"""Elo differences and sequential tests. The unit is a pair of games on one opening."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)
_PAIR_SCORES = np.linspace(0, 1, 5)


class Estimate(NamedTuple):
    """An Elo figure and its 95% interval."""

    elo: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    def __str__(self) -> str:
        return f"{self.elo:+.0f} Elo (95%: {self.low:+.0f} to {self.high:+.0f})"


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def effective_games(pair_scores: Sequence[float]) -> float:
    """How many independent games would measure the mean as well as these pairs do.

    An opening that decides the game gives each player one win, so pairs vary less than two
    games would. Two pairs' worth of independence is mixed in, to steady short matches.
    """
    scores = np.asarray(pair_scores, float)
    pairs, mean = len(scores), (scores.sum() + 0.25) / (len(scores) + 0.5)
    per_game = mean * (1 - mean)
    per_pair = (np.square(scores - mean).sum() + 2 * per_game / 2) / (pairs + 1)
    return pairs * per_game / per_pair


def estimate(pair_scores: Sequence[float], odd_game: float | None = None) -> Estimate:
    """Wilson's interval on the effective games. A clean sweep counts as half a game short."""
    scores = [*pair_scores, *pair_scores, *([] if odd_game is None else [odd_game])]
    games = (effective_games(pair_scores) if len(pair_scores) else 0) + (odd_game is not None)
    mean, least = float(np.mean(scores)), 0.5 / (len(scores) + 1)
    mean = min(max(mean, least), 1 - least)
    return Estimate(elo_of(mean), *map(elo_of, share_interval(mean * games, games)))


def share_interval(count: float, total: float) -> tuple[float, float]:
    """Wilson's, at 95%."""
    share, shrink = count / total, Z_95**2 / total
    centre = (share + shrink / 2) / (1 + shrink)
    reach = math.sqrt(shrink * share * (1 - share) + shrink**2 / 4) / (1 + shrink)
    return (centre - reach if count else 0.0), (centre + reach if count < total else 1.0)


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
