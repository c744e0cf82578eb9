"""Check the solver against the known results for 3x3 and 4x4, and measure it on 4x4."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import psutil

from gonnect.compiled import allocating_kernel
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.table import ABSENT, Table, add, describe, find, new_table
from gonnect.games import Game, contract, load_game
from gonnect.games.contract import ONGOING, Rules

# Up to symmetry and exchange of colours, with the ko point, and without a connection.
POSITIONS_AND_DRAWS = {3: (778, 9), 4: (1_735_717, 0)}
LOSING_OPENINGS = {3: set(), 4: {"A1", "A4", "D1", "D4"}}
MOST_SECONDS, MOST_MEGABYTES = 60, 2000
CHUNK = 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-4x4", action="store_true", help="solve all of its positions too")
    every = parser.parse_args().every_4x4
    checks = []
    for size in 3, 4:  # The first also fills the cache of kernels.
        moves = solve(size)["moves"]
        losing = {move for move, value in moves.items() if value != 1}
        checks.append(check(f"{size}x{size}: openings that lose", losing, LOSING_OPENINGS[size]))
    replies = solve(4, "A1")["moves"]
    checks.append(check("4x4: wins against A1", {m for m in replies if replies[m] == 1}, {"B2"}))
    for size in (3, 4) if every else (3,):
        found = census(load_game("gonnect", size))
        checks.append(check(f"{size}x{size}: positions, draws", found, POSITIONS_AND_DRAWS[size]))
    return 0 if all(checks) else 1


def check(what: str, found: object, known: object) -> bool:
    print(f"{what}: {found or 'none'}" + ("" if found == known else f", but should be {known}"))
    return found == known


def solve(size: int, moves: str = "") -> dict[str, Any]:
    """Run the command as a user would, start-up included, and print what it takes."""
    arguments = "solve", "--size", str(size), "--moves", moves, "--json"
    started, peak, cpu = time.monotonic(), 0, 0.0
    process = psutil.Popen([sys.executable, "-m", "gonnect", *arguments], stdout=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.02)
    if size == 4 and not moves:
        print(
            f"4x4: solved in {time.monotonic() - started:.1f} s ({cpu:.1f} s of CPU) and "
            f"{peak / 1e6:.0f} MB; the target is under {MOST_SECONDS} s and {MOST_MEGABYTES} MB"
        )
    return json.loads(process.communicate()[0])


def census(game: Game) -> tuple[int, int]:
    """How many positions can be reached, and how many of them are neither won nor lost."""
    solver, positions, undecided = Solver(game, seconds=3600), 0, 0
    for states in reachable(game):
        values = solver.values(list(states))
        if None in values:
            raise SystemExit(f"the solver reached its {solver.limit} limit")
        positions, undecided = positions + len(values), undecided + values.count(0)
    return positions, undecided


def reachable(game: Game) -> Iterator[np.ndarray]:
    seen, waiting = new_table(game, 2**27), [game.new_state(capped=False)[None]]
    connection = game.endings.index("connection")
    while waiting:
        states = waiting.pop()
        yield states
        found = new_children(game.rules, seen, states, game.move_count, connection)
        waiting += (found[first : first + CHUNK].copy() for first in range(0, len(found), CHUNK))


@allocating_kernel
def new_children(
    rules: Rules, seen: Table, states: np.ndarray, move_count: int, connection: int
) -> np.ndarray:
    children = np.empty((len(states) * move_count, states.shape[1]), np.int16)
    moves, count = np.empty(move_count, np.int16), 0
    for index in range(len(states)):
        for move in moves[: contract.legal(rules, states[index], moves)]:
            child = children[count]
            contract.copy_state(states[index], child)
            contract.play(rules, child, move)
            is_over = contract.result(rules, child) != ONGOING
            key = seen.images[describe(rules, seen, child)]
            is_connected = is_over and contract.ending(rules, child) == connection
            if not is_connected and find(seen, key) == ABSENT:
                add(seen, key)
                count += 1
    return children[:count]


if __name__ == "__main__":
    sys.exit(main())
