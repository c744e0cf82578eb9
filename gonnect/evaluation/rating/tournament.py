"""Playing as many matches as ratings of a given precision need, and no more."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gonnect.evaluation.rating.ratings import Ratings, Results, fit

GAMES_PER_MATCH = 64
_LEAST_GAIN = 0.02  # Divided by the players. Below it, nobody is near enough to learn more from.
_SWEEP = 0.99

Play = Callable[[int, int], Sequence[float]]
"""Plays a match of two players, and returns the first's score in each pair of games."""


def sharpen(
    players: int, results: Results, play: Play, *, reach: float, max_games: int
) -> Iterator[Ratings]:
    """Add matches to `results` until every 95% interval is within ±`reach` Elo.

    Yields the ratings at the start and after each match. Player 0 is the baseline, and neighbours
    in number should be near in strength, as a run's checkpoints are.
    """
    ratings = fit(players, results)
    yield ratings

    def add(first: int, second: int) -> Ratings:
        results.setdefault((first, second), []).extend(play(first, second))
        return fit(players, results)

    def games_played() -> int:
        return 2 * sum(map(len, results.values()))

    for player in range(1, players):
        if not any(second == player for _, second in results):
            ratings = add(player - 1, player)
            yield ratings
    # The entrants come first, since the baseline may be too weak to be tied to them closely.
    alone = np.eye(players)[1:]
    for contrasts in alone - alone.mean(0), alone:
        while (loose := ratings.reaches(contrasts) > reach).any() and games_played() < max_games:
            gains = np.triu(ratings.gains(contrasts[loose], GAMES_PER_MATCH))
            for pairing, scores in results.items():
                gains[pairing] *= 1 - _SWEEP < np.mean(scores) < _SWEEP
            if gains.max() < _LEAST_GAIN / players:
                break
            ratings = add(*divmod(int(gains.argmax()), players))
            yield ratings
