"""Our speed beside pgx with mctx and OpenSpiel, in one run and on the same cores.

We play 9x9 Gonnect and they play 9x9 Go, or all play 11x11 Hex. Each figure comes from a process of
its own, and a peer gets the best of several batch sizes and precisions. It needs the `peers` extra.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import psutil

SYSTEMS = {"ours": "ours", "pgx + mctx": "pgx_mctx", "OpenSpiel": "openspiel"}
MEASURES = {
    "steps": "environment steps",
    "search": "simulations, no network",
    "rollouts": "UCT rollouts",
    "selfplay": "self-play simulations, 6x64",
    "selfplay_with_features": "the same with all our features",
    "network": "the bare network",
}


def measure_here(module: str, name: str, game: str, seconds: float) -> None:
    measures = import_module(f"peer_measures.{module}")
    function: Callable[[str, float], float] | None = getattr(measures, name, None)
    print(json.dumps(function and function(game, seconds)))


def measure_apart(module: str, name: str, game: str, seconds: float) -> tuple[float | None, int]:
    """A rate, if the system has that measure, and the peak of resident memory in bytes."""
    command = [sys.executable, __file__, game, "--seconds", str(seconds), "--only", module, name]
    peak = 0
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"{module}.{name} failed")
        return json.loads(process.stdout.read().splitlines()[-1]), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", choices=("gonnect", "hex"), default="gonnect")
    parser.add_argument("--seconds", type=float, default=3, help="for each measurement")
    parser.add_argument("--only", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    game, seconds = arguments.game, arguments.seconds
    if arguments.only:
        measure_here(arguments.only[0], arguments.only[1], game, seconds)
        return
    print("| Per second | " + " | ".join(SYSTEMS) + " |\n|---|" + "---:|" * len(SYSTEMS))
    peaks = {}
    for name, label in MEASURES.items():
        found = [measure_apart(module, name, game, seconds) for module in SYSTEMS.values()]
        (ours, _), *theirs = found
        assert ours is not None
        cells = [f"{rate:,.0f} ({ours / rate:.1f}x)" if rate else "" for rate, _ in theirs]
        print(f"| {label} | {ours:,.0f} | " + " | ".join(cells) + " |", flush=True)
        peaks[name] = [f"{peak / 1e6:,.0f}" for _, peak in found]
    print("| peak memory in self-play, MB | " + " | ".join(peaks["selfplay"]) + " |")


if __name__ == "__main__":
    main()
