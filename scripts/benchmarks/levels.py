"""The Elo between each level of the web page and the one below it.

    python scripts/benchmarks/levels.py [PLAYER] [--games N] [--size N] [--only KEY ...]

A level that searches plays fewer games. In Gonnect, the lowest also meets a scripted novice.
"""

import argparse
import threading
from collections import deque
from dataclasses import replace

import numpy as np

import gonnect
from gonnect import Board, load_player
from gonnect.play.web.levels import LEVELS, MAX_SECONDS, Level
from gonnect.play.web.shapes import geometry
from gonnect.players import Analyst

LEAST_GAMES = 20
CHEAP_VISITS = 12  # Up to here, a game's cost is Python's and not the search's.


class AtLevel:
    def __init__(self, player: Analyst, level: Level, seed: int) -> None:
        self.name, self._level = level.name, replace(level, seconds=MAX_SECONDS)  # On any machine.
        self._player, self._random = player.fork(seed), np.random.default_rng(seed)

    def choose(self, board: Board) -> str:
        return self._level.choose(self._player, board, threading.Event(), self._random)


class Novice:
    name = "the novice"

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def choose(self, board: Board) -> str:
        board.swap = False
        return novice_move(board, self._random)


def novice_move(board: Board, random: np.random.Generator) -> str:
    """A point on its shortest way from left to right. It never blocks, and sees no capture."""
    own, legal, shape = set(board.stones(board.turn)), board.legal_moves(), geometry(board.game)
    neighbours: dict[str, list[str]] = {point: [] for point in (*own, *legal)}
    for a, b in shape["links"]:
        if a in neighbours and b in neighbours:
            neighbours[a].append(b)
            neighbours[b].append(a)
    rows = sorted(shape["rows"], key=lambda row: abs(row[0]["y"] - board.size // 2))
    neighbours["left"] = [row[0]["name"] for row in rows if row[0]["name"] in neighbours]
    right = {row[-1]["name"] for row in rows}
    ways, seen = deque([("left", list[str]())]), set()
    while ways:
        point, gaps = ways.popleft()
        if point in right:
            return gaps[len(gaps) // 2]
        for step in [] if point in seen else neighbours[point]:
            if step in own:
                ways.appendleft((step, gaps))
            else:
                ways.append((step, [*gaps, step]))
        seen.add(point)
    return str(random.choice(legal))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("player", nargs="?", default="builtin")
    parser.add_argument("--games", type=int, default=100, help="for a level without a search")
    parser.add_argument("--size", type=int, help="by default, the game's standard one")
    parser.add_argument("--only", nargs="+", default=[level.key for level in LEVELS], metavar="KEY")
    arguments = parser.parse_args()
    player = load_player(arguments.player)
    if not isinstance(player, Analyst) or player.file is None:
        parser.error(f"{player.name} has no network")
    game = player.file.info.game
    for below, level in zip([None, *LEVELS], LEVELS, strict=False):
        if level.visits is None or level.key not in arguments.only:
            continue
        if below is None and game != "gonnect":
            continue
        rival = AtLevel(player, below, seed=2) if below else Novice()
        games = max(arguments.games * CHEAP_VISITS // max(level.visits, CHEAP_VISITS), LEAST_GAMES)
        ours = AtLevel(player, level, seed=1)
        found = gonnect.match(
            ours, rival, games=games // 2 * 2, game=game, size=arguments.size, seed=1
        )
        low, high = (
            f"{end:+.0f}" if end is not None else "open" for end in (found.elo_low, found.elo_high)
        )
        print(
            f"{level.name} against {rival.name}: {found.wins} of {found.games}, "
            f"{found.elo:+.0f} Elo ({low} to {high})",
            flush=True,
        )


if __name__ == "__main__":
    main()
