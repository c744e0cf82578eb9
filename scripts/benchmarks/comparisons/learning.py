"""Elo against minutes of training on 7x7: the default recipe beside the textbook's.

The textbook gets three tries at its learning rate and network, and the best is trained on. A run
that is already in the folder is not trained again. Keep the machine free of other load.
"""

import argparse
from pathlib import Path

import numpy as np
from timed_runs import train

from gonnect.evaluation.pictures.ratings import rating_figure
from gonnect.evaluation.pictures.saving import save_figure
from gonnect.evaluation.rating.entrants import Entrant, entrants_of
from gonnect.evaluation.rating.standings import Standings, rate
from gonnect.games import load_game
from gonnect.players import load_player

SIZE = 7
TRY_MINUTES, TEXTBOOK_MINUTES, DEFAULT_MINUTES = 2, 15, 1.5
TRIES = {
    "sgd-4x32": ["optimizer=sgd", "optimizer.lr=0.03", "model.blocks=4"],
    "adamw-4x32": ["optimizer=adamw", "optimizer.lr=0.002", "model.blocks=4"],
    "adamw-2x32": ["optimizer=adamw", "optimizer.lr=0.004", "model.blocks=2"],
}
SEEDS = 1, 2


def rated(folder: Path, entrants: list[Entrant], reach: float) -> Standings:
    baseline, results = Entrant(load_player("rave@100")), folder / "results.jsonl"
    game = load_game(size=SIZE)
    return rate([baseline, *entrants], game, reach=reach, games_each=1000, results_file=results)


def checkpoints_of(run: Path, until: float = np.inf) -> list[Entrant]:
    return [e for e in entrants_of(str(run), load_player) if (e.minutes or 0) < until + 0.1]


def textbook(folder: Path) -> Path:
    runs = [
        train(folder / name, TRY_MINUTES, "preset=textbook", f"size={SIZE}", *own)
        for name, own in TRIES.items()
    ]
    tries = [checkpoints_of(run, TRY_MINUTES)[-1] for run in runs]
    standings = rated(folder, tries, 40)
    for name, entrant in zip(TRIES, tries, strict=True):
        print(f"textbook {name} after {entrant.minutes:.1f} minutes: {standings.elo(entrant)}")
    return train(runs[tries.index(standings.ranked(tries)[0])], TEXTBOOK_MINUTES)


def compare(folder: Path, slow: Path, fast: list[Path], plot: Path) -> None:
    everyone = [entrant for run in (slow, *fast) for entrant in checkpoints_of(run)[::-2][::-1]]
    standings = rated(folder, everyone, 60)
    goal = standings.weights_at(slow, TEXTBOOK_MINUTES)
    print(f"textbook after {TEXTBOOK_MINUTES} minutes: {standings.ratings.of(goal)}")
    for run in fast:
        lead = standings.ratings.of(standings.weights_at(run, DEFAULT_MINUTES) - goal)
        moments = np.linspace(0.01, DEFAULT_MINUTES, 300)
        level = [
            m for m in moments if standings.ratings.of(standings.weights_at(run, m) - goal).elo >= 0
        ]
        when = (
            f"level after {level[0]:.2f} minutes, {TEXTBOOK_MINUTES / level[0]:.0f}x"
            if level
            else "behind"
        )
        print(f"{run.name} after {DEFAULT_MINUTES} minutes leads it by {lead}: {when}")
    figure = rating_figure(standings, {"default": fast, "textbook": [slow]})
    save_figure(figure, plot)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs", "learning"))
    parser.add_argument("--textbook-only", action="store_true", help="stop after its runs")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    slow = textbook(folder)
    if not arguments.textbook_only:
        fast = [
            train(folder / f"default-{n}", DEFAULT_MINUTES, f"size={SIZE}", f"seed={n}")
            for n in SEEDS
        ]
        compare(folder, slow, fast, folder / "learning.png")


if __name__ == "__main__":
    main()
