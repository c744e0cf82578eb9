"""Matches for the built-in bot's card."""

import argparse

from gonnect import load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game

# Size, player, opponent and games.
MATCHES = {
    "search": [(13, "{bot}@200", "{bot}@50", 60), (13, "{bot}@800", "{bot}@200", 40)],
    "rollouts": [(13, "{bot}@1", "rave@10000", 100), (9, "{bot}@200", "rave@50000", 50)],
    "deep": [(13, "{bot}@1", "rave@100000", 10)],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=[*MATCHES], help=", ".join(MATCHES))
    parser.add_argument("--bot", default="builtin")
    arguments = parser.parse_args()
    if unknown := {*arguments.groups} - MATCHES.keys():
        parser.error(f"there is no group {min(unknown)}")
    for size, ours, theirs, games in (row for group in arguments.groups for row in MATCHES[group]):
        a, b = (load_player(spec.format(bot=arguments.bot)) for spec in (ours, theirs))
        match = play_match(a, b, load_game("gonnect", size), games, seed=1)
        print(f"{size}x{size}, {a.name} - {b.name}: {match.tally}, {match.elo}", flush=True)


if __name__ == "__main__":
    main()
