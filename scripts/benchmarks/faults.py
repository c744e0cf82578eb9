"""Bring faults on a run, and check that it resumes from its last checkpoint every time.

The faults are a kill at a random moment, a kill just after a step of the schedule (two of which
grow the network), SIGHUP, and a full disk. The run saves after every round, so that many land in
the middle of a write. Once its schedule is used up, a new run starts.
"""

import argparse
import errno
import json
import math
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil

from gonnect.errors import Failure
from gonnect.runs import Run
from gonnect.system.patching import patched
from gonnect.training import events, load_config, train
from gonnect.training.storage.checkpoints import Checkpoint

SETTINGS = [
    *("device=cpu", "size=4", "minutes=null", "selfplay.round_batches=30", "threads=1"),
    *("model.blocks=1", "model.channels=16", "model.pool_every=1", "model.head_channels=8"),
    *("replay.min_positions=100", "replay.max_positions=2000", "learner.batch=32"),
    *("checkpoint.max_seconds=0", "checkpoint.keep=5", "evaluation.time_share=0"),
    *("selfplay.backend=f32", "search.visits=6", "optimizer.lr=0.003"),
]


SCHEDULE = {"model.blocks": (2000, 2), "search.visits": (4000, 8), "model.channels": (6000, 32)}
SETTINGS += (f"schedule.{key}=[[{at},{value}]]" for key, (at, value) in SCHEDULE.items())
FAULTS = ["kill", "kill at a step", "full disk", *([] if sys.platform == "win32" else ["SIGHUP"])]
FULL_DISK_STATUS = 28


def trainer(run: Path, reports: Any, writes_left: float) -> None:
    def listener(event: events.Event) -> None:
        if isinstance(event, events.Started | events.Ended):
            reports.send(asdict(event.counters))
        elif isinstance(event, events.Noted) and "damaged" in event.text:
            sys.exit(event.text)
        elif isinstance(event, events.Noted) and event.text.startswith("Now "):
            reports.send("step")

    def fsync(descriptor: int, real: Any = os.fsync) -> None:
        nonlocal writes_left
        if (writes_left := writes_left - 1) < 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # This script may run under nohup.
    try:
        with patched(os, "fsync", fsync):
            train(load_config(*SETTINGS, f"run_dir={run}"), [listener])
    except Failure as error:
        sys.exit(FULL_DISK_STATUS if "No space left" in str(error) else str(error))


def saved_counters(run: Path) -> dict[str, float]:
    """Those of the newest checkpoint. Reading them all checks that each is whole."""
    saved = [Checkpoint.read(folder).state for folder in Run(run).checkpoints()]
    if not saved:
        return {}
    counters = {key: saved[-1][key] for key in ("seconds", "games")}
    return counters | {key: saved[-1]["learner"][key] for key in ("samples", "steps")}


def check_curves(run: Path) -> None:
    path = run / "metrics.jsonl"
    lines = (
        [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []
    )
    for key in "seconds", "games", "samples", "steps":
        curve = [line[key] for line in lines]
        require(curve == sorted(curve), f"the curve of {key} doubles back")


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {fault}")


def run_into(fault: str, context: Any, run: Path, chooser: random.Random) -> None:
    """One plain kill in five comes during start-up."""
    saved, (reports, theirs) = saved_counters(run), context.Pipe(duplex=False)
    writes = chooser.randrange(25) if fault == "full disk" else math.inf
    process = context.Process(target=trainer, args=(run, theirs, writes))
    process.start()
    theirs.close()
    heard = messages(reports)
    is_early = fault == "kill" and saved and chooser.random() < 0.2
    if not is_early and (resumed := next(heard, None)):
        behind = [key for key in saved if resumed[key] < saved[key]]
        require(not behind, f"resumed at {resumed}, behind the checkpoint's {saved}")
    if fault == "full disk":
        process.join()
        require(process.exitcode == FULL_DISK_STATUS, "a full disk did not end in its message")
    else:
        if fault == "kill at a step":
            reports.poll(10)
        time.sleep(chooser.uniform(0, 0.2 if fault == "kill at a step" else 1))
        interrupt(process, fault)
    if fault == "SIGHUP":
        ended = [message for message in heard if message != "step"]
        require(ended and ended[-1]["games"] == saved_counters(run)["games"], "SIGHUP lost games")
    now = saved_counters(run)
    require(all(now[key] >= saved[key] for key in saved), "a checkpoint was lost")
    check_curves(run)


def messages(reports: Any) -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield reports.recv()


def interrupt(process: Any, fault: str) -> None:
    require(process.is_alive(), "the trainer ended by itself")
    children = psutil.Process(process.pid).children(recursive=True)
    if fault == "SIGHUP":
        os.kill(process.pid, signal.Signals["SIGHUP"])
    else:
        process.kill()
    process.join()
    require(not psutil.wait_procs(children, timeout=10)[1], "a process was left behind")


def check_goes_on(run: Path) -> None:
    samples = int(saved_counters(run).get("samples", 0)) + 64
    settings = f"run_dir={run}", f"samples={samples}", "evaluation.final_games=0"
    ended = train(load_config(*SETTINGS, *settings))
    require(ended.counters.samples >= samples, "the last resume did not train")
    check_curves(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(["gonnect.training", "torch._dynamo"])  # Seconds each time.
    chooser, mid_write, runs = random.Random(arguments.seed), 0, 1
    faults = [FAULTS[number % len(FAULTS)] for number in range(arguments.faults)]
    with tempfile.TemporaryDirectory() as folder:
        for fault in faults:
            run = Path(folder, str(runs))
            run_into(fault, context, run, chooser)
            mid_write += any(run.rglob("*.partial"))
            if saved_counters(run).get("samples", 0) > max(at for at, _ in SCHEDULE.values()):
                check_goes_on(run)
                runs += 1
        check_goes_on(Path(folder, str(runs)))
    kinds = ", ".join(f"{count} {fault}" for fault, count in Counter(faults).items())
    print(
        f"Resumed after {len(faults)} of {len(faults)} faults ({kinds}) in {runs} run(s); "
        f"{mid_write} left a write half done."
    )


if __name__ == "__main__":
    main()
