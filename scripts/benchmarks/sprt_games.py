"""How many games SPRT needs to tell two players apart, from each kind of opening.

It plays one long match of each kind, and runs the test on many resamplings of its pairs.
"""

import argparse

import numpy as np

from gonnect import load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.evaluation.matches.pairings import EVEN, RANDOM
from gonnect.evaluation.matches.sides import game_for
from gonnect.evaluation.matches.statistics import Sprt

TESTS, MOST_PAIRS = 200, 5000


def games_needed(sprt: Sprt, scores: np.ndarray) -> int:
    return 2 * next(
        (n for n in range(4, len(scores), 4) if sprt.verdict(scores[:n].tolist())), len(scores)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs=2, help="the stronger first")
    parser.add_argument("--size", type=int)
    parser.add_argument("--games", type=int, default=2000)
    arguments, random = parser.parse_args(), np.random.default_rng(0)
    a, b = map(load_player, arguments.players)
    game = game_for([a, b], None, arguments.size)
    for kind in RANDOM, EVEN:
        match = play_match(a, b, game, arguments.games, openings=kind, seed=1)
        draws = random.choice(match.pair_scores, (TESTS, MOST_PAIRS))
        needed = np.mean([games_needed(Sprt(0, 30), scores) for scores in draws])
        black = np.mean([played.winner == "black" for played in match.games])
        print(f"{kind}: {match.elo}; Black won {black:.0%}; SPRT 0,30 needs {needed:.0f} games")


if __name__ == "__main__":
    main()
