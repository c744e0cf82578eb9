"""How soon the web page plays, and the exported page's size and speed.

python scripts/benchmarks/web_figures.py start [PLAYER]
python scripts/benchmarks/web_figures.py page [PLAYER | BLOCKSxCHANNELS] [--size N]

`page` needs Playwright, and chromium on the PATH. Pin it to one core, as with `taskset -c 0`.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile, BotInfo
from gonnect.inference.runtime import Session
from gonnect.play.standalone.page import exported_page
from gonnect.play.standalone.weights import RESNET
from gonnect.play.web.levels import LEVELS
from gonnect.players.locate import locate_bot

STARTS = 5
ROUNDS, ROUND_SECONDS = 3, 3
BATCHES = 1, 16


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


def untrained_bot(blocks: int, channels: int, path: Path) -> Path:
    """On the built-in bot's planes."""
    from gonnect.models.resnet import ResNet
    from gonnect.training.network.export import Exporter

    game, planes = load_game(), BotFile.read(locate_bot("builtin")).info.planes
    network = ResNet(len(planes), blocks=blocks, channels=channels)
    model = Exporter(network, game, len(planes)).graph(network)
    info = BotInfo(game.name, planes, {"_target_": RESNET}, [game.size], {})
    path.write_bytes(BotFile.create(model, info).to_bytes())
    return path


def browser_seconds() -> float:
    """The CPU time of all its processes, which other work on the core does not add to."""
    children = psutil.Process().children(recursive=True)
    return sum(sum(child.cpu_times()[:4]) for child in children if "chrom" in child.name())


def page_first_move(browser: Any, url: str) -> tuple[float, float]:
    """From opening the file to the answer to a first move: by the clock, and in CPU time."""
    with browser.new_page(offline=True) as page:
        started, used = time.monotonic(), browser_seconds()
        page.goto(url)
        page.click("[data-point=C3]")
        page.wait_for_selector("#moves li:nth-child(2)")
        return time.monotonic() - started, browser_seconds() - used


def page_rate(page: Any, size: int) -> float:
    """Of a whole search in the page's worker, for each second of the browser's CPU time."""
    message = {"game": {"size": size, "moves": ["C3"]}, "milliseconds": 1000 * ROUND_SECONDS}
    used = browser_seconds()
    found = page.evaluate('message => modules["api.js"].ask("analyse", message)', message)
    return found["visits"] / (browser_seconds() - used)


def runtime_rate(session: Session, planes: np.ndarray) -> float:
    """Of the network alone, for each second of CPU time."""
    started, positions = time.process_time(), 0
    while (seconds := time.process_time() - started) < ROUND_SECONDS / 6:
        positions += len(session(planes)[0])
    return positions / seconds


def report_page(player: str, size: int, folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    if shape := re.fullmatch(r"(\d+)x(\d+)", player):
        player = str(untrained_bot(int(shape[1]), int(shape[2]), folder / "bot.onnx"))
    bot, path = BotFile.read(locate_bot(player)), folder / "bot.html"
    print(f"The file has {path.write_bytes(exported_page(player, lambda part: None)) / 1e6:.2f} MB")
    planes = np.ones(
        (max(BATCHES), len(bot.info.planes), *load_game(bot.info.game, size).shape), np.uint8
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        starts = [page_first_move(browser, path.as_uri()) for _ in range(ROUNDS)]
        clock, cpu = np.median(starts, axis=0)
        print(f"First move after {clock:.2f} s by the clock, and {cpu:.2f} s of CPU time")
        page, session = browser.new_page(offline=True), Session(bot.model)
        page.goto(path.as_uri())
        page_rate(page, size)  # The browser compiles the kernels again once they are busy.
        rounds = [
            (page_rate(page, size), max(runtime_rate(session, planes[:rows]) for rows in BATCHES))
            for _ in range(ROUNDS)
        ]
    ours, theirs = np.median(rounds, axis=0)
    print(f"Positions a second: {ours:.0f} in the page's search, {theirs:.0f} in ONNX Runtime")
    print(f"The page has {ours / theirs:.2f} of its float32 rate (medians of {ROUNDS} rounds)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figure", choices=["start", "page"])
    parser.add_argument("player", nargs="?", default="builtin")
    parser.add_argument("--size", type=int, default=13)
    arguments = parser.parse_args()
    if arguments.figure == "start":
        seconds_to_first_move(arguments.player)  # Warms the caches.
        times = [seconds_to_first_move(arguments.player) for _ in range(STARTS)]
        print(f"First move after {statistics.median(times):.2f} s (median of {STARTS} starts)")
        return
    with tempfile.TemporaryDirectory() as folder:
        report_page(arguments.player, arguments.size, Path(folder))


if __name__ == "__main__":
    main()
