"""How often a bot agrees with a far stronger engine about Hex openings.

Each line of the file has a `size`, the `moves`, the mover's `chances`, and the engine's
`candidates`. A position is clear if those chances are outside 25% to 75%.
"""

import argparse
import json
from pathlib import Path

from gonnect import Board, load_player
from gonnect.players import Analyst

CLEAR_LEAD = 0.25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--bot", default="builtin:hex@64")
    arguments = parser.parse_args()
    opinions = [json.loads(line) for line in arguments.file.read_bytes().splitlines()]
    bot = load_player(arguments.bot, seed=1)
    if not isinstance(bot, Analyst):
        parser.error(f"{arguments.bot} does not evaluate positions")
    for size in sorted({opinion["size"] for opinion in opinions}):
        theirs = [opinion for opinion in opinions if opinion["size"] == size]
        boards = [Board(size, "hex", swap=False) for _ in theirs]
        for board, opinion in zip(boards, theirs, strict=True):
            for move in opinion["moves"]:
                board.play(move)
        pairs = list(zip(bot.analyse_many(boards), theirs, strict=True))
        leads = [(ours.value, opinion["chances"] - 0.5) for ours, opinion in pairs]
        sides = [value * lead > 0 for value, lead in leads if abs(lead) > CLEAR_LEAD]
        moves = [ours.move in opinion["candidates"] for ours, opinion in pairs]
        print(
            f"{size}x{size}: the same side ahead in {sum(sides)} of {len(sides)} clear positions; "
            f"a move among its candidates in {sum(moves)} of {len(moves)}"
        )


if __name__ == "__main__":
    main()
