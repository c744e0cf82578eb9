"""Measure what a person waits for: start-up, the search of one game, and time budgets.

    python scripts/benchmarks/single_game.py [BOT] [--size N] [--repeats N]

Run it on a quiet machine.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from gonnect import Board, load_player
from gonnect.games import Game
from gonnect.inference.cpu import CpuEvaluators
from gonnect.players import Budget
from gonnect.players.bot import Bot
from gonnect.players.specs import load_bot
from gonnect.search import Evaluator
from gonnect.system.hardware import usable_cores

COMMAND = [sys.executable, "-m", "gonnect"]
POSITIONS = 64  # As many as a match gives a bot at once.


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def seconds_until(words: str, arguments: list[str], typed: str) -> float:
    """From starting a command until it prints a line with these words."""
    started, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen([*COMMAND, *arguments], stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        process.stdin.write(typed)
        process.stdin.flush()
        if not any(words in line for line in process.stdout):
            sys.exit(f"gonnect {' '.join(arguments)} never printed {words!r}")
        seconds = time.perf_counter() - started
        process.stdin.close()
        process.stdout.read()
    return seconds


def report_start_up(spec: str, size: int, repeats: int) -> None:
    commands = {
        "gonnect --help": ("commands:", ["--help"], ""),
        "first move of gonnect play": (
            " plays ",
            ["play", spec, "--size", str(size), "--colour", "white"],
            "",
        ),
        "first move of gonnect gtp": (
            "=1 ",
            ["gtp", spec],
            f"boardsize {size}\nclear_board\n1 genmove b\n",
        ),
    }
    for label, command in commands.items():
        seconds_until(*command)  # Warms the caches.
        times = [seconds_until(*command) for _ in range(repeats)]
        print(f"{label}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


class CountingNetwork(CpuEvaluators):
    """Counts evaluations, since a proof or a kept subtree spares a search some of its visits."""

    evaluations = 0

    def __call__(self, game: Game, batch: int) -> Evaluator:
        evaluator = super().__call__(game, batch)
        submit = evaluator.submit

        def counted(count: int) -> None:
            self.evaluations += count
            submit(count)

        evaluator.submit = counted  # type: ignore[method-assign]
        return evaluator


def openings(size: int) -> list[Board]:
    boards, player = (
        [Board(size, swap=False) for _ in range(POSITIONS)],
        load_player("random", seed=0),
    )
    for board in boards:
        for _ in range(size // 2):
            board.play(player.choose(board))
    return boards


def report_rates(loaded: Bot, size: int, visits: int, repeats: int) -> None:
    network, boards = CountingNetwork(loaded.file), openings(size)
    bot = Bot(loaded.name, loaded.file, Budget(visits), evaluators=network, seed=0)
    bot.check(boards[0].game)

    def rate(work: Callable[[], object]) -> float:
        network.evaluations = 0
        seconds = seconds_for(work)
        return network.evaluations / seconds

    pairs = [
        (
            rate(lambda: [bot.choose(board) for board in boards]),
            rate(lambda: bot.choose_many(boards)),
        )
        for _ in range(repeats)
    ]
    single, batched = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"evaluations a second at {visits} visits: {single:.0f} in one game, "
        f"{batched:.0f} batched, {single / batched:.0%}"
    )


def report_cores(spec: str, size: int, repeats: int) -> None:
    """Each search starts from nothing, and the two counts of threads take turns."""
    bot, boards = load_bot(spec, seed=0), openings(size)[: 4 * repeats]
    bot.check(boards[0].game)
    for seconds in 0.1, 1:
        visits = dict.fromkeys([1, usable_cores()], 0)
        for board, cores in itertools.product(boards, visits):
            fork = bot.fork(0)
            fork.cores = cores
            visits[cores] += fork.analyse(board, Budget(seconds=seconds)).visits
        alone, ratio = visits[1] / len(boards), visits[usable_cores()] / visits[1]
        print(f"visits in {seconds:g} s: {alone:.0f} on one core, {ratio:.2f}× on {usable_cores()}")


def report_overrun(spec: str, size: int, seconds: float, moves: int) -> None:
    """Over the first moves of a game with swap, since its opening is a search of its own kind."""
    player, board, worst = load_player(spec, seed=0), Board(size), 0.0
    player.check(board.game)
    for _ in range(moves):
        board = Board(size) if board.is_over else board
        started = time.perf_counter()
        move = player.choose(board, Budget(seconds=seconds))
        worst = max(worst, time.perf_counter() - started)
        board.play(move)
    print(f"worst overrun of {seconds:g} s by {spec} in {moves} moves: {worst / seconds - 1:+.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot", nargs="?", default="builtin")
    parser.add_argument("--size", type=int, default=13)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    spec, size, repeats = arguments.bot, arguments.size, arguments.repeats
    bot = load_bot(spec)
    print(f"{bot.name} on size {size}")
    report_start_up(spec, size, repeats)
    for visits in 200, 800:
        report_rates(bot, size, visits, repeats)
    report_cores(spec, size, repeats)
    for player in spec, "rave":
        report_overrun(player, size, 0.1, 12 * repeats)
        report_overrun(player, size, 1, 2 * repeats)


if __name__ == "__main__":
    main()
