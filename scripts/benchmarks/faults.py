"""Kill a run at random moments, and check that it resumes from its last checkpoint every time.

The run saves after every round, so that many kills land in the middle of a write.
"""

import argparse
import json
import multiprocessing
import random
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil

from gonnect.players.locate import checkpoints
from gonnect.training import events, load_config, train
from gonnect.training.storage.checkpoints import Checkpoint

SETTINGS = [
    *("device=cpu", "size=4", "minutes=null", "selfplay.round_batches=30", "search.visits=6"),
    *("model.blocks=1", "model.channels=16", "model.pool_every=1", "model.head_channels=8"),
    *("replay.min_positions=100", "replay.max_positions=2000", "learner.batch=32"),
    *("checkpoint.max_seconds=0", "checkpoint.keep=5", "evaluation.time_share=0"),
    "selfplay.backend=f32",
]


def trainer(run: Path, reports: Any) -> None:
    def listener(event: events.Event) -> None:
        if isinstance(event, events.Started):
            reports.send(asdict(event.counters))
        elif isinstance(event, events.Noted) and "damaged" in event.text:
            sys.exit(event.text)

    train(load_config(*SETTINGS, f"run_dir={run}"), [listener])


def saved_counters(run: Path) -> dict[str, float]:
    """Those of the newest checkpoint. Reading them all checks that each is whole."""
    saved = [Checkpoint.read(folder).state for folder in checkpoints(run)]
    if not saved:
        return {}
    counters = {key: saved[-1][key] for key in ("seconds", "games")}
    return counters | {key: saved[-1]["learner"][key] for key in ("samples", "steps")}


def check_curves(run: Path) -> None:
    path = run / "metrics.jsonl"
    lines = [json.loads(line) for line in path.read_text().split("\n")[:-1]]
    for key in "seconds", "games", "samples", "steps":
        curve = [line[key] for line in lines]
        require(curve == sorted(curve), f"the curve of {key} doubles back")


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {fault}")


def run_and_kill(context: Any, run: Path, chooser: random.Random) -> None:
    """One kill in five comes during start-up."""
    saved = saved_counters(run)
    reports, theirs = context.Pipe(duplex=False)
    process = context.Process(target=trainer, args=(run, theirs))
    process.start()
    theirs.close()
    if not saved or chooser.random() < 0.8:
        resumed = reports.recv()
        behind = [key for key in saved if resumed[key] < saved[key]]
        require(not behind, f"resumed at {resumed}, behind the checkpoint's {saved}")
    time.sleep(chooser.uniform(0, 1.2))
    require(process.is_alive(), "the trainer ended by itself")
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.join()
    require(not psutil.wait_procs(children, timeout=10)[1], "a process was left behind")
    check_curves(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(["gonnect.training", "torch._dynamo"])  # Seconds each time.
    chooser, mid_write = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder)
        for _ in range(arguments.kills):
            run_and_kill(context, run, chooser)
            mid_write += any(run.rglob("*.partial"))
        samples = int(saved_counters(run)["samples"]) + 64
        ended = train({"resume": run, "samples": samples, "evaluation.final_games": 0})
        require(ended.counters.samples >= samples, "the last resume did not train")
        check_curves(run)
    print(
        f"Resumed after {arguments.kills} of {arguments.kills} kills, {mid_write} of them in "
        f"mid-write, and reached {ended.counters.samples:,} samples."
    )


if __name__ == "__main__":
    main()
