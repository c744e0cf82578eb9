"""The figures of docs/web.md: the wait for a first move, and how the levels fare against a novice.

python scripts/benchmarks/web_figures.py start [PLAYER]
python scripts/benchmarks/web_figures.py levels [PLAYER] [--games N] [--size N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import threading
import time
from collections import deque
from subprocess import DEVNULL, PIPE
from urllib.request import ProxyHandler, build_opener

import numpy as np

from gonnect import Board, load_player
from gonnect.play.web.levels import LEVELS, Level
from gonnect.play.web.views import geometry
from gonnect.players import Analyst

STARTS = 5


def seconds_to_first_move(player: str) -> float:
    """From starting the command to the first level's answer to an opening move."""
    command = [sys.executable, "-m", "gonnect", "serve", player, "--port", "0", "--no-browser"]
    message = {"game": {"swap": True, "moves": ["C3"]}, "level": LEVELS[0].key}
    # Python's bytecode is one of the caches that must be warm.
    env = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started = time.monotonic()
    with subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL, env=env) as server:
        assert server.stdout
        try:
            url = server.stdout.readline().decode().split()[-1]
            build_opener(ProxyHandler({})).open(f"{url}api/reply", json.dumps(message).encode())
            return time.monotonic() - started
        finally:
            server.terminate()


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


def novice_wins(player: Analyst, level: Level, size: int, number: int) -> bool:
    board, random = Board(size, swap=False), np.random.default_rng(number)
    novice = ("black", "white")[number % 2]
    while not board.is_over:
        if board.turn == novice:
            board.play(novice_move(board, random))
        else:
            board.play(level.choose(player.fork(random), board, threading.Event(), random))
    return board.winner == novice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figure", choices=["start", "levels"])
    parser.add_argument("player", nargs="?", default="builtin")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--size", type=int, default=13)
    arguments = parser.parse_args()
    if arguments.figure == "start":
        seconds_to_first_move(arguments.player)  # Warms the caches.
        times = [seconds_to_first_move(arguments.player) for _ in range(STARTS)]
        print(f"First move after {statistics.median(times):.2f} s (median of {STARTS} starts)")
        return
    player = load_player(arguments.player)
    if not isinstance(player, Analyst):
        parser.error(f"{player.name} has no levels")
    for level in LEVELS[:4]:
        wins = sum(novice_wins(player, level, arguments.size, n) for n in range(arguments.games))
        print(f"{level.name}: the novice wins {wins} of {arguments.games}", flush=True)


if __name__ == "__main__":
    main()
