"""Strength per hour: today's defaults against those of an earlier release, given longer.

Install the release apart, with `pip install --no-deps --target FOLDER git+URL@COMMIT`. Pin this
script to the cores that both sides are to have, and keep other load off them. A run that is
already in the folder is not trained again.
"""

import argparse
from pathlib import Path
from typing import Any

from timed_runs import train

from gonnect import load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.system.patching import environment

STARTS: dict[str, dict[str, Any]] = {
    "random openings": {"openings": "random"},
    "the empty board, under swap": {"swap": True},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the folder that it is installed in")
    parser.add_argument("--game", default="gonnect")
    parser.add_argument("--size", type=int, default=9)
    parser.add_argument("--minutes", type=float, nargs=2, default=[10, 30], metavar=("OURS", "ITS"))
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--effort", default="0.02s", help="for each move: visits, or seconds")
    parser.add_argument("--folder", type=Path, default=Path("runs", "against-release"))
    arguments = parser.parse_args()
    game, (our_minutes, its_minutes) = load_game(arguments.game, arguments.size), arguments.minutes
    settings = f"game={game.name}", f"size={game.size}", f"seed={arguments.seed}"

    def trained(side: str, minutes: float) -> Path:
        name = f"{side}-{game.name}{game.size}-{minutes:g}min-seed{arguments.seed}"
        return train(arguments.folder / name, minutes, *settings, evaluates=True)

    with environment(PYTHONPATH=str(arguments.release.resolve()), PYTHONSAFEPATH="1"):
        theirs = trained("release", its_minutes)
    ours = trained("today", our_minutes)
    a, b = (load_player(f"{run}@{arguments.effort}") for run in (ours, theirs))
    print(f"{game}: {our_minutes:g} minutes against the release's {its_minutes:g}")
    for start, rules in STARTS.items():
        match = play_match(a, b, game, arguments.games, seed=arguments.seed, **rules)
        print(f"From {start}: {match.tally}, {match.elo}.")


if __name__ == "__main__":
    main()
