"""Playing as many matches as ratings of a given precision need, and no more."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gonnect.evaluation.rating.ratings import Ratings, Results, fit

GAMES_PER_MATCH = 64
_LEAST_GAIN = 0.02  # Divided by the players. Below it, nobody is near enough to learn more from.
_SWEEP = 0.99
LEAST_GAMES = 4  # A pair against each neighbour.

Play = Callable[[int, int, int], Sequence[float]]
"""Plays two players so many games, and returns the first's score in each pair of them."""


def sharpen(
    players: int, results: Results, play: Play, *, reach: float, games_each: int
) -> Iterator[Ratings]:
    """Add matches to `results` until every 95% interval is within ±`reach` Elo.

    Yields the ratings at the start and after each match. Player 0 is the baseline, and neighbours
    in number should be near in strength, as a run's checkpoints are. Nobody plays more than
    `games_each`, earlier results included, except that those do not keep it from a newcomer.
    """
    ratings = fit(players, results)
    yield ratings
    earlier, new = np.zeros((2, players), int)
    for pairing, scores in results.items():
        earlier[[*pairing]] += 2 * len(scores)

    def room() -> np.ndarray:
        left = (games_each - new)[:, None] - np.outer(earlier, earlier > 0)
        return np.minimum(left, left.T)

    def add(first: int, second: int, most: int) -> Ratings:
        games = min(GAMES_PER_MATCH, most) // 2 * 2
        new[[first, second]] += games
        results.setdefault((first, second), []).extend(play(first, second, games))
        return fit(players, results)

    for player in range(1, players):
        if not any(second == player for _, second in results):
            ratings = add(player - 1, player, games_each // min(2, players - 1))
            yield ratings
    # The entrants come first, since the baseline may be too weak to be tied to them closely.
    alone = np.eye(players)[1:]
    for contrasts in alone - alone.mean(0), alone:
        while (loose := ratings.reaches(contrasts) > reach).any():
            gains = np.triu(ratings.gains(contrasts[loose], GAMES_PER_MATCH)) * (room() >= 2)
            for pairing, scores in results.items():
                gains[pairing] *= 1 - _SWEEP < np.mean(scores) < _SWEEP
            if gains.max() < _LEAST_GAIN / players:
                break
            first, second = divmod(int(gains.argmax()), players)
            ratings = add(first, second, int(room()[first, second]))
            yield ratings
