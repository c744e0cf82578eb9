"""Rewrite docs/test-vectors.json: positions, their planes, and the built-in bot's outputs.

    python scripts/manual/test_vectors.py

Run it whenever the built-in bot changes.
"""

import json
import re
from pathlib import Path
from typing import Any

from gonnect import Board
from gonnect.games.batch import observations
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session
from gonnect.players.locate import locate_bot

FORMAT_VERSION = 1
PATH = Path(__file__).parents[2] / "docs" / "test-vectors.json"
POSITIONS = {
    "the empty board": (5, ""),
    "White may not retake the ko at B2": (5, "B3 C3 A2 D2 B1 C1 E5 B2 C2"),
    "each side has a win in one": (5, "B1 D1 B2 D2 B3 D3 B4 D4"),
    "A1 is walled off, and suicide for White": (7, "A2 D4 B1 E4 C5 D5 C4"),
    "distances long enough to round a half": (13, "G7 F8 C11"),
}


def vector(bot: BotFile, about: str, size: int, moves: str) -> dict[str, Any]:
    board = Board(size, swap=False)
    for move in moves.split():
        board.play(move)
    planes = observations(board.game, board.state()[None], len(bot.info.planes))
    policy, value = Session(bot.model)(planes)
    return {
        "about": about,
        "size": size,
        "moves": board.moves,
        "black": board.stones("black"),
        "white": board.stones("white"),
        "turn": board.turn,
        "planes": [plane.ravel().tolist() for plane in planes[0]],
        "policy": [round(logit, 5) for logit in policy[0].tolist()],
        "value": round(float(value[0]), 5),
    }


def main() -> None:
    bot = BotFile.read(locate_bot("builtin"))
    vectors = {
        "format_version": FORMAT_VERSION,
        "checksum": bot.checksum,
        "plane_names": bot.info.planes,
        "positions": [vector(bot, about, *position) for about, position in POSITIONS.items()],
    }
    text = json.dumps(vectors, indent=1)
    text = re.sub(r"\[[^][{]*\]", lambda flat_list: "".join(flat_list[0].split()), text)
    PATH.write_text(text + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {PATH}")


if __name__ == "__main__":
    main()
