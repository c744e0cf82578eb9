"""Spend some minutes on the shipped bots, the most played first, and keep each that has improved.

Each goes on from the shipped bot by the plan, on its game's standard board, and then plays that
bot. The same command goes on where it was stopped. It is meant for a GPU: `make gpu-bots`.
"""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path

import gonnect
from gonnect.cli.train_display import TrainDisplay
from gonnect.games import load_game
from gonnect.games.registry import game_names
from gonnect.players.locate import has_shipped_bot
from gonnect.runs import Run
from gonnect.training import train

FIRST = {"gonnect": 7, "hex": 4}
SLOW_LEARNERS = "starweb", "iris", "double-star", "star-star", "misere-hex", "misere-y"
LEAST_MINUTES = 3  # A shorter run seldom gains enough for a match to show it.


def turns(minutes: float, games: list[str]) -> Iterator[tuple[str, float]]:
    """Each game's minutes by its weight, from the top for as long as they last."""
    weights = {game: FIRST.get(game, 0.5 if game in SLOW_LEARNERS else 0.2) for game in games}
    left = minutes
    for game in sorted(games, key=lambda game: -weights[game]):
        own = min(left, max(LEAST_MINUTES, minutes * weights[game] / sum(weights.values())))
        if own < min(LEAST_MINUTES, minutes):
            return
        left -= own
        yield game, round(own, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs, and the bots that have improved")
    parser.add_argument("games", nargs="*", help="by default all that have a shipped bot")
    parser.add_argument("--minutes", type=float, default=15, help="of training, for all of them")
    parser.add_argument("--pairs", type=int, default=100, help="of games, in each match")
    parser.add_argument("--visits", type=int, default=32)
    arguments = parser.parse_intermixed_args()
    games = arguments.games or list(filter(has_shipped_bot, game_names()))
    for game, minutes in turns(arguments.minutes, games):
        run, size = Run(arguments.folder / game), load_game(game).size
        settings = {"game": game, "size": size, "init": "builtin", "minutes": minutes}
        settings |= {"evaluation.time_share": 0, "evaluation.final_games": 0, "run_dir": run.path}
        with TrainDisplay([]) as display:
            if not train(settings, [display]).is_finished:
                return
        sides = (f"{bot}@{arguments.visits}" for bot in (run.path, f"builtin:{game}"))
        match = gonnect.match(*sides, size=size, games=2 * arguments.pairs)
        if is_better := (match.elo_low or 0) > 0:
            shutil.copy(run.bot, arguments.folder / f"{game}.onnx")
        print(f"{game} {size}: {match}. {'Kept' if is_better else 'No clear gain'}.", flush=True)


if __name__ == "__main__":
    main()
