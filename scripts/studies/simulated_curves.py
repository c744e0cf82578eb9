"""Does a run's curve tell the truth? Simulated runs of known strength, through the real tracker.

Each has 40 evaluations of 48 independent games. Strength grows evenly with the samples.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from gonnect.evaluation.matches.statistics import score_of
from gonnect.evaluation.progress.curve import BASELINE, BUILTIN, Curve
from gonnect.evaluation.progress.tracker import Tracker
from gonnect.games import load_game
from gonnect.players import Player
from gonnect.players.player import RandomPlayer
from gonnect.runs import Run


def simulate(
    elos: np.ndarray, seed: int, folder: Path, builtin: float | None = None, last_games: int = 0
) -> Curve:
    """Of checkpoints so far above the baseline, 1,000 samples apart."""
    random = np.random.default_rng(seed)
    truth = {BASELINE: 0, BUILTIN: builtin or 0.0} | {
        str(1000 * n): e for n, e in enumerate(elos, 1)
    }

    def play(a: Player, b: Player, games: int) -> list[float]:
        return (
            random.binomial(2, score_of(truth[a.name] - truth[b.name]), games // 2) / 2
        ).tolist()

    roles = [BASELINE] + [BUILTIN] * (builtin is not None)
    yardsticks = {role: RandomPlayer(role) for role in roles}
    tracker = Tracker(
        Run(folder), load_game(size=3), 4, yardsticks, lambda n: RandomPlayer(str(n)), play
    )
    for count in range(1, len(elos) + 1):
        present = range(0, 1000 * count + 1, 1000)
        tracker.evaluate(present, [16] * 3, is_last=False)
    tracker.evaluate(present, [16] * (last_games // 16), is_last=True)
    return tracker.curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--builtin", type=float, help="the Elo of a shipped bot, if there is one")
    arguments = parser.parse_args()
    for gain in 0, 400, 1200:
        figures = []
        for seed in range(arguments.seed, arguments.seed + arguments.runs):
            with tempfile.TemporaryDirectory() as folder:
                elos = np.linspace(0, gain, 40)
                figures.append(simulate(elos, seed, Path(folder), arguments.builtin).elo())
        elo, low, high = np.array(figures).T
        print(
            f"Gain {gain}: held {np.mean((low <= gain) & (gain <= high)):.0%}, "
            f"bias {elo.mean() - gain:+.0f} ± {2 * elo.std() / len(elo) ** 0.5:.0f}, "
            f"width {np.median(high - low):.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
