"""Each game's figures: what a short run learns, what its rules cost, and how its bot plays.

    every_game.py learning FOLDER [GAME ...]
    every_game.py cost [GAME ...]
    every_game.py shipped [GAME ...]

It prints a row of a Markdown table for each game. A run's time is the processor's, with its
start-up. On a machine that is in use, give --samples: other load cannot change what those teach.
"""

import argparse
import time
from itertools import permutations
from pathlib import Path

import numpy as np

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import Game, load_game
from gonnect.games.batch import Roots
from gonnect.games.registry import game_names
from gonnect.players.defaults import DEFAULT_SEARCH
from gonnect.players.locate import has_shipped_bot
from gonnect.players.specs import DEFAULT_VISITS, load_bot
from gonnect.system.patching import patched
from gonnect.training import load_config, train
from gonnect.training.benchmark import Bench

BOT_VISITS, OPPONENT, GAMES = 64, "rave@1000", 100


def openings(game: Game) -> list[Board]:
    """None, for the usual ones, unless a random stone would throw the game's bidding away."""
    if "grey" not in game.extra_moves:
        return []
    cells, boards = Board(game.size, game.name).legal_steps(), []
    for pair in permutations([cell for cell in cells if cell != "grey"], 2):
        boards.append(Board(game.size, game.name))
        for cell in pair:
            boards[-1].play(f"grey,{cell}")
    return boards


def learning(game: Game, folder: Path, budget: list[str], seed: int) -> str:
    run, started = folder / game.name, time.process_time()
    settings = f"game={game.name}", f"size={game.size}", f"seed={seed}", f"run_dir={run}"
    quiet = "device=cpu", "evaluation.final_games=0", "evaluation.time_share=0"
    if not (ended := train(load_config(*settings, *budget, *quiet))).is_finished:
        raise SystemExit("It was stopped.")
    spent = f"{ended.counters.samples:,} | {time.process_time() - started:.0f} s"
    bot, opponent = load_player(f"{run}@{BOT_VISITS}"), load_player(OPPONENT)
    match = play_match(bot, opponent, game, GAMES, openings=openings(game), seed=seed)
    return f"{game.size} | {game.area} | {spent} | {match.score:.0%} | {match.elo}"


def shipped(game: Game, visits: int, opponent: str, games: int, seed: int) -> str:
    bot, other = load_bot(f"builtin:{game.name}@{visits}"), load_player(opponent)
    match = play_match(bot, other, game, games, openings=openings(game), seed=seed)
    return f"{game.size} | {match.score:.0%} | {match.elo}"


def cost(game: Game, seconds: float) -> str:
    """The game's phase of each batch, as a share of all of self-play's processor time."""
    spent, follow = [0.0], Roots.follow

    def timed(roots: Roots, leaves: tuple, count: int, planes: np.ndarray) -> int:
        started = time.thread_time()
        rows = follow(roots, leaves, count, planes)
        spent[0] += time.thread_time() - started
        return rows

    with patched(Roots, "follow", timed):  # An actor makes its own roots.
        bench = Bench(load_config(f"game={game.name}", f"size={game.size}", "threads=1"))
        job = bench.selfplay_jobs()[0]
        job()
        spent[0], started = 0, time.thread_time()
        while time.thread_time() - started < seconds:
            job()
    tower = "x".join(str(bench.config.model[key]) for key in ("blocks", "channels"))
    return f"{game.size} | {tower} | {spent[0] / (time.thread_time() - started):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    measures = parser.add_subparsers(dest="measure", required=True)
    learns, costs = measures.add_parser("learning"), measures.add_parser("cost")
    learns.add_argument("folder", type=Path)
    learns.add_argument("--minutes", type=float, default=3)
    learns.add_argument("--samples", type=int, help="in place of minutes, and on one thread")
    learns.add_argument("--size", type=int, help="in place of each game's small board")
    learns.add_argument("--seed", type=int, default=1)
    costs.add_argument("--seconds", type=float, default=5)
    plays = measures.add_parser("shipped")
    plays.add_argument("--count", type=int, default=20, help="of games")
    plays.add_argument("--visits", type=int, default=DEFAULT_VISITS)
    plays.add_argument("--opponent", default=DEFAULT_SEARCH)
    plays.add_argument("--size", type=int, help="in place of each game's standard board")
    plays.add_argument("--seed", type=int, default=1)
    plays.add_argument("games", nargs="*", default=[*filter(has_shipped_bot, game_names())])
    for each in learns, costs:
        each.add_argument("games", nargs="*", default=game_names()[4:])
    arguments = parser.parse_args()
    for name in arguments.games:
        game = load_game(name)
        if arguments.measure == "cost":
            row = cost(game, arguments.seconds)
        elif arguments.measure == "shipped":
            sides = arguments.visits, arguments.opponent
            row = shipped(load_game(name, arguments.size), *sides, arguments.count, arguments.seed)
        else:
            small = load_game(name, arguments.size or game.small_size)
            budget = [f"minutes={arguments.minutes}"]
            if arguments.samples:
                budget = ["minutes=null", f"samples={arguments.samples}", "threads=1"]
            row = learning(small, arguments.folder, budget, arguments.seed)
        print(f"| {game.title} | {row} |", flush=True)


if __name__ == "__main__":
    main()
