"""Bradley-Terry ratings on one scale, and the pairing that would sharpen them most.

Player 0 is the baseline, at 0. Inside, a rating is a logit; what comes out is in Elo.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.special import expit, logit

from gonnect.evaluation.matches.statistics import Estimate, games_per_pair, least_share

ELO_PER_LOGIT = 400 / math.log(10)
_PRIOR_ELO = 3000  # The spread of a prior that does nothing but hold a player without games.
_PRIOR = (ELO_PER_LOGIT / _PRIOR_ELO) ** 2
_SURE_LOGIT = 10  # Past this lead, an interval keeps its shape.
_NO_WEIGHT = 1e-12

Results = dict[tuple[int, int], list[float]]
"""For a pairing of two players, the first's score in each pair of games."""


@dataclass(frozen=True)
class Ratings:
    logits: np.ndarray  # (players,)
    covariance: np.ndarray  # (players, players)
    scored: np.ndarray  # bool (players, players): whether one has won or drawn against the other
    games: np.ndarray  # (players, players): in independent games

    def of(self, weights: np.ndarray) -> Estimate:
        """A weighted sum of ratings: one player's, a difference, or a mean."""
        elo = ELO_PER_LOGIT * float(weights @ self.logits)
        below, above = self._margins(weights[None])[:, 0].tolist()
        balanced = np.r_[-weights[1:].sum(), weights[1:]]
        ahead, behind = balanced > _NO_WEIGHT, balanced < -_NO_WEIGHT
        low = elo - below if self._is_capped[np.ix_(ahead, behind)].all() else -math.inf
        high = elo + above if self._is_capped[np.ix_(behind, ahead)].all() else math.inf
        return Estimate(elo, low, high)

    def elo(self, player: int, above: int = 0) -> Estimate:
        weights = np.zeros(len(self.logits))
        weights[player] += 1
        weights[above] -= 1
        return self.of(weights)

    def reaches(self, contrasts: np.ndarray) -> np.ndarray:
        """Half the 95% interval, in Elo, of each row of weights. Sweeps count as falling short."""
        return self._margins(contrasts).mean(0)

    @property
    def widest_reach(self) -> float:
        return float(self.reaches(np.eye(len(self.logits))).max())

    def chances_of_best(self, players: Sequence[int]) -> np.ndarray:
        """For each of these players, the chance that it is the strongest of them."""
        covariance = self.covariance[np.ix_(players, players)]
        random = np.random.default_rng(0)
        draws = random.multivariate_normal(self.logits[players], covariance, 10_000)
        return np.bincount(draws.argmax(1), minlength=len(players)) / len(draws)

    def gains(self, contrasts: np.ndarray, games: int) -> np.ndarray:
        """(players, players): the share of the contrasts' variance that a match would remove."""
        projected = contrasts @ self.covariance
        doubt = _of_differences(self.covariance)
        # Between players whose gap is in doubt, the expected score is nearer to even.
        gap = np.subtract.outer(self.logits, self.logits) / np.sqrt(1 + math.pi * doubt / 8)
        information = games * expit(gap) * expit(-gap)
        removed = information * _of_differences(projected.T @ projected) / (1 + information * doubt)
        return removed / (projected * contrasts).sum()

    def assuming(self, logits: np.ndarray) -> "Ratings":
        """The doubt that the same games would leave, if these were the strengths."""
        return replace(self, logits=logits, covariance=_curvature(self.games, logits)[2])

    def _margins(self, contrasts: np.ndarray) -> np.ndarray:
        """(2, rows): the Elo by which each interval goes below and above its figure.

        Each is that of the one match that would give the same figure and variance. So it leans as
        a lopsided match's does, where a normal one would miss the few games that the loser won.
        """
        variances = ((contrasts @ self.covariance) * contrasts).sum(1)
        is_known = variances < _NO_WEIGHT
        leads = np.outer([1, -1], (contrasts @ self.logits).clip(-_SURE_LOGIT, _SURE_LOGIT))
        # Past the variance of a match with one loss, the doubt is a chain's, which leans no more.
        stretch = np.maximum(variances, 1)
        wins = (1 + np.exp(leads)) / np.where(is_known, 1, variances / stretch)
        least = least_share(wins, wins[::-1])
        return np.where(is_known, 0, ELO_PER_LOGIT * (leads - logit(least)) * np.sqrt(stretch))

    @cached_property
    def _is_capped(self) -> np.ndarray:
        """(players, players): whether games limit how far the second can be above the first."""
        return np.isfinite(shortest_path(self.scored, unweighted=True))


def fit(players: int, results: Results) -> Ratings:
    """The ratings, by Newton's method, with the covariance that its curvature gives.

    The most likely ones overstate each lopsided match a little, and a chain adds that up. Firth's
    correction removes it: each pairing gets a drawn game, weighted by its leverage.
    """
    games, wins = np.zeros((2, players, players))
    worth = games_per_pair(results.values())
    for (first, second), pair_scores in results.items():
        count, points = worth * len(pair_scores), worth * sum(pair_scores)
        games[first, second] = games[second, first] = count
        wins[first, second], wins[second, first] = points, count - points
    scored, whole, wins = wins > 0, wins, _with_sweeps_shortened(games, wins)
    # A lone match keeps the Elo of its score, and a shortened sweep has had its correction.
    correction = (wins == whole) * (1 - 1 / max(len(results), 1))
    logits = np.zeros(players)
    for _ in range(200):
        expected, links, covariance = _curvature(games, logits)
        drawn = correction * links * _of_differences(covariance)
        surplus = wins - games * expected + drawn * (0.5 - expected)
        step = covariance @ (surplus.sum(1) - _PRIOR * logits)
        longest = np.abs(step).max()
        logits += step / max(longest, 1)  # A long step could overshoot where the curve is flat.
        if longest < 1e-4:
            break
    return Ratings(logits, covariance, scored, games)


def _curvature(games: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pairing's expected score and its information, and the covariance that follows."""
    expected = expit(np.subtract.outer(logits, logits))
    links, covariance = games * expected * (1 - expected), np.zeros_like(games)
    covariance[1:, 1:] = np.linalg.inv((np.diag(links.sum(1) + _PRIOR) - links)[1:, 1:])
    return expected, links, covariance


def _with_sweeps_shortened(games: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """Where only clean sweeps tie players together, each counts as half a game short.

    The gap would else be infinite. Other sweeps stay whole, or they would shrink the scale.
    """
    group = connected_components(wins > 0, connection="strong")[1]
    half = np.minimum(0.5, games / 4) * np.not_equal.outer(group, group)
    return wins.clip(half, games - half)


def _of_differences(matrix: np.ndarray) -> np.ndarray:
    """A quadratic form's value on the difference of each two unit vectors."""
    diagonal = matrix.diagonal()
    return (diagonal[:, None] + diagonal - 2 * matrix).clip(0)
