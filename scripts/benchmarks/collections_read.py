"""How fast a file of many games is split and read, in each format, and how that grows.

    python scripts/benchmarks/collections_read.py [FORMAT...] [--games 10000] [--moves 60]

The games are of 11x11 Hex, given up after so many random moves, and half of them have a swap.
Times are of the processor. The exit status is 1 if a game is lost or misread.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gonnect import Board
from gonnect.evaluation.collection import Collection

SIZE, DISTINCT = 11, 200
Moves = list[str]


def _sgf(moves: Moves) -> str:
    stones = [move for move in moves if move != "swap"]
    nodes = [f";{'BW'[number % 2]}[{move}]" for number, move in enumerate(stones)]
    nodes[1:1] = [";W[swap-sides]"] * ("swap" in moves)
    return f"(;FF[4]GM[11]SZ[{SIZE}]PB[Ann]PW[Bo]RE[B+R]{''.join(nodes)})"


def _abstract_play(moves: Moves) -> str:
    stones = [move for move in moves if move != "swap"]
    game = {"name": "Hex", "variants": [f"Size-{SIZE} board"]}
    players = [{"name": "Ann", "result": 1}, {"name": "Bo", "result": 0}]
    header = {"game": game, "players": players, "pie-invoked": "swap" in moves}
    rounds = [stones[at : at + 2] for at in range(0, len(stones), 2)]
    return json.dumps({"header": header, "moves": rounds})


def _playhex(moves: Moves) -> str:
    about = {"boardsize": SIZE, "playerRed": "Ann", "playerBlue": "Bo", "winner": "red"}
    return json.dumps(about | {"moves": " ".join(moves).replace("swap", "swap-sides")})


def _plain(moves: Moves) -> str:
    return json.dumps({"game": "hex", "size": SIZE, "moves": moves, "result": "B+R"})


def _headed(moves: Moves) -> str:
    listed = " ".join(f"{number}. {move}" for number, move in enumerate(moves, 1))
    return f"Game: Hex\nSize: {SIZE}\nBlack: Ann\nWhite: Bo\n{listed}\nB+R\n"


def _link(moves: Moves) -> str:
    return f"https://hexworld.org/board/#{SIZE},{''.join(moves).replace('swap', ':S')}:rw"


# How each writes a game, and the file round them.
FORMATS: dict[str, tuple[Callable[[Moves], str], str, str]] = {
    "sgf": (_sgf, "\n", "{}"),
    "sgf-no-semicolon": (lambda moves: _sgf(moves).replace("(;", "("), "\n", "{}"),
    "json-lines": (_plain, "\n", "{}"),
    "abstract-play": (_abstract_play, ",", "[{}]"),
    "playhex": (_playhex, ",", "[{}]"),
    "links": (_link, "\n", "{}"),
    "list-lines": (lambda moves: f"{' '.join(moves)} B+R", "\n", f"Hex, size {SIZE}\n{{}}"),
    "list-headed": (_headed, "\n", "{}"),
}


def random_game(length: int, chance: random.Random) -> Moves:
    board, swaps = Board(SIZE, "hex"), chance.random() < 0.5
    while len(board.moves) < length and not board.is_over:
        stones = [move for move in board.legal_moves() if move != "swap"]
        board.play("swap" if swaps and board.can_swap else chance.choice(stones))
    return [move.lower() for move in board.moves][: -1 if board.is_over else None]


def seconds_to_read(name: str, games: list[Moves], path: Path) -> float:
    write, between, frame = FORMATS[name]
    path.write_text(frame.format(between.join(map(write, games))))
    started = time.process_time()
    records = Collection([path], print).read(lambda record: record.board.last_point)
    last_points = [point for _, point in records]
    seconds = time.process_time() - started
    if last_points != [moves[-1].upper() for moves in games]:
        sys.exit(f"{name}: the games were not read as they were written")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("formats", nargs="*", help=f"of {', '.join(FORMATS)} (default: all)")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--moves", type=int, default=60)
    arguments, chance = parser.parse_args(), random.Random(0)
    if unknown := set(arguments.formats) - FORMATS.keys():
        parser.error(f"there is no format {min(unknown)}")
    distinct = [random_game(arguments.moves, chance) for _ in range(DISTINCT)]
    games = chance.choices(distinct, k=arguments.games)
    print(f"{'format':18}{'games a second':>15}{'time for ten times the games':>30}")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.formats or FORMATS:
            parts = games[:10], games[: len(games) // 10], games  # The first warms up.
            _, tenth, whole = (seconds_to_read(name, p, Path(folder, "games")) for p in parts)
            print(f"{name:18}{len(games) / whole:15,.0f}{whole / tenth:29.1f}x", flush=True)


if __name__ == "__main__":
    main()
