"""How many of Hex's solved first moves a bot judges rightly.

The file has {"sizes": {"7": {"win": ["d4", ...], "lose": [...]}, ...}}.
"""

import argparse
import json
from pathlib import Path

from gonnect import Board, load_player
from gonnect.players import Analyst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--bot", default="builtin:hex@400")
    parser.add_argument("--sizes", type=int, nargs="+", default=[7, 8])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    maps = json.loads(arguments.file.read_bytes())["sizes"]
    bot = load_player(arguments.bot, seed=arguments.seed)
    if not isinstance(bot, Analyst):
        parser.error(f"{arguments.bot} does not evaluate positions")
    for size in arguments.sizes:
        values, solved = bot.first_move_values(Board(size, "hex", swap=False)), maps[str(size)]
        wrong = [move for move in solved["win"] if values[move.upper()] <= 0]
        wrong += [move for move in solved["lose"] if values[move.upper()] > 0]
        count = len(solved["win"]) + len(solved["lose"])
        print(f"{size}x{size}: {count - len(wrong)} of {count}; wrong: {' '.join(wrong) or 'none'}")


if __name__ == "__main__":
    main()
