"""A bot against an outside GTP engine, over paired openings, with one core for each game.

    against_engine.py builtin:hex@1s --size 9 --engine "mohex --config one-second.htp"
    against_engine.py builtin:y@1s --first white --games 40 --engine "morat-y -c 'time -m 1 -g 0'"

The engine keeps to its own options, so give it one thread, no pondering and the bot's time. A
broken build can play legally and badly, so it must first beat rollout search.
"""

import argparse
import sys

from gonnect import load_player, match
from gonnect.evaluation.matches.sides import game_for

YARDSTICK = "rave@10000"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot")
    parser.add_argument("--engine", required=True, metavar="COMMAND")
    parser.add_argument("--first", default="black", help="the engine's name for the opener")
    parser.add_argument("--size", type=int)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--openings", default="random", choices=["random", "even"])
    parser.add_argument("--trials", type=int, default=6, help=f"games against {YARDSTICK}")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    engine = f"gtp,first={arguments.first}:{arguments.engine}"
    game = game_for([load_player(arguments.bot)], None, arguments.size)
    rules = {"game": game.name, "size": game.size, "seed": arguments.seed}
    if arguments.trials:
        trial = match(engine, YARDSTICK, games=arguments.trials, **rules)
        print(f"The engine wins {trial.wins} of {trial.games} against {YARDSTICK}.", flush=True)
        if trial.score < 0.8:
            sys.exit("It does not play at strength.")
    result = match(
        arguments.bot, engine, games=arguments.games, openings=arguments.openings, **rules
    )
    ends = result.elo_low, result.elo_high
    bounds = " to ".join("no end" if end is None else f"{end:+.0f}" for end in ends)
    print(
        f"{game}: {arguments.bot} wins {result.wins} of {result.games}, with "
        f"{result.draws} draws and {result.forfeits} forfeits: {result.elo:+.0f} Elo ({bounds})"
    )


if __name__ == "__main__":
    main()
