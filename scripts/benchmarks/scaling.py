"""How speed and memory scale: with cores, behind a device, with games, with the window, on Ray.

Each line compares two measurements that took turns. It needs two free cores.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from gonnect.games import load_game
from gonnect.inference.calibration import Calibration
from gonnect.search import FixedEvaluator
from gonnect.training import load_config, train
from gonnect.training.benchmark import Bench, Job, medians, selfplay_job
from gonnect.training.machine import Machine
from gonnect.training.network.backends import selfplay_backends
from gonnect.training.network.export import Exporter
from gonnect.training.network.plugins import build_network
from gonnect.training.replay.window import Replay
from gonnect.training.selfplay.actor import Actor
from gonnect.training.selfplay.local import LocalSelfPlay, SelfPlay
from gonnect.training.selfplay.warm_up import brief
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run
from gonnect.training.stage import Stage

SECONDS, TURNS = 1.5, 5
LATENCY, DEVICE_BATCH = 0.002, 256


class SlowDevice(FixedEvaluator):
    """Answers a fixed time after it is asked, and takes no CPU meanwhile."""

    def submit(self, count: int) -> None:
        self._ready = time.perf_counter() + LATENCY

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        if (left := self._ready - time.perf_counter()) > 0:
            time.sleep(left)
        return super().wait()


def bench(*settings: str) -> Bench:
    return Bench(load_config("device=cpu", *settings))


def stage_for(*settings: str) -> Stage:
    return plan_for(load_config("device=cpu", *settings))[0].stage


def compare(what: str, **parts: list[Job]) -> None:
    (first, a), (second, b) = medians(parts, SECONDS, TURNS).items()
    print(f"{what}: {first} {a:,.0f}, {second} {b:,.0f} a second; ratio {b / a:.2f}", flush=True)


def cores() -> None:
    parts = bench("size=9", "threads=2")
    for what, jobs in ("Self-play", parts.selfplay_jobs()), ("Bare network", parts.network_jobs()):
        compare(f"{what} on 9x9", one_core=jobs[:1], two_cores=jobs)


def device() -> None:
    published = "search.visits=33", "selfplay.batches_in_flight=2", f"selfplay.batch={DEVICE_BATCH}"
    parts = bench("preset=gpu", "threads=2", *published)
    jobs = parts.selfplay_jobs(lambda shape: SlowDevice(shape, parts.game.move_count))
    compare("13x13 evaluations fed to a stand-in device", one_thread=jobs[:1], two_threads=jobs)


def busy() -> None:
    """The loop of `make train`, alone and beside a process that never sleeps."""

    def rate() -> float:
        with tempfile.TemporaryDirectory() as run:
            quiet = "evaluation.time_share=0", "evaluation.final_games=0", "curriculum=[]"
            config = load_config("preset=quick", "device=cpu", f"run_dir={run}", *quiet)
            counters = train(config.naming({"minutes": 0.4})).counters
        return counters.samples / counters.seconds

    alone = rate()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            beside = rate()
        finally:
            other.kill()
    print(f"Samples a second: alone {alone:,.0f}, beside {beside:,.0f}; ratio {beside / alone:.2f}")


def sampling_job(replay: Replay) -> Job:
    random = np.random.default_rng(0)
    return lambda: len(replay.sample(256, random).value)


def window() -> None:
    config, game = stage_for("size=13"), load_game(size=13)
    evaluator = FixedEvaluator((32, 4, *game.shape), game.move_count)
    actor = Actor(game, brief(config), [evaluator], np.random.SeedSequence(0))
    actor.play(4000)
    games, replays = actor.take()[0], []
    for positions in 100_000, 1_000_000:
        fixed = replace(config.replay, min_positions=positions, max_positions=positions)
        replays.append(replay := Replay(config.game, config.features, fixed))
        while replay.added < 2 * positions:
            replay.add(games)
    small, large = replays
    compare("13x13 samples prepared", window=[sampling_job(small)], ten_times=[sampling_job(large)])
    print(
        f"  {large.nbytes / len(large):.0f} bytes a position; "
        f"ten times the window takes {large.nbytes / small.nbytes:.1f} times the memory"
    )


def games() -> None:
    config, game = stage_for("size=13"), load_game(size=13)
    jobs, memory = [], []
    for count in 1, 128, 1280:  # The first loads the kernels.
        tracemalloc.start()
        evaluator = FixedEvaluator((count, len(game.planes), *game.shape), game.move_count)
        jobs.append(selfplay_job(Actor(game, config, [evaluator], np.random.SeedSequence(0))))
        memory.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    compare("13x13 self-play with no network", games=[jobs[1]], ten_times=[jobs[2]])
    print(f"  ten times the games take {memory[2] / memory[1]:.1f} times the memory")


def on_ray() -> None:
    """Each side takes new weights once a round, as it does in a run."""
    from gonnect.training.selfplay.cluster.connection import connected
    from gonnect.training.selfplay.cluster.selfplay import ClusterSelfPlay

    config = stage_for("size=9", "cluster=ray", "cluster.learner_cpus=0")
    game, seed = load_game(size=9), np.random.SeedSequence(0)
    planes, calibration = (
        game.plane_count(config.features),
        Calibration.random(game, config.features),
    )
    network = build_network(config.model, game, planes)
    cpu = next(network.parameters()).device

    def rate(selfplay: SelfPlay, seconds: float) -> float:
        """From the end of one round to the end of another."""
        ends: list[tuple[float, int]] = []
        while len(ends) < 4 or ends[-1][0] - ends[2][0] < seconds:
            selfplay.publish(network, calibration, len(ends))
            selfplay.start_round()
            if simulations := selfplay.finish_round()[1].simulations:
                ends.append((time.perf_counter(), simulations))
        return sum(count for _, count in ends[3:]) / (ends[-1][0] - ends[2][0])

    local = stage_for("size=9")
    sizing = size_run(local, Machine.here("cpu", None))
    inference = selfplay_backends(config.selfplay, cpu, Exporter(network, game, planes))
    sides: list[Callable[[], SelfPlay]] = [
        lambda: LocalSelfPlay(game, local, sizing, inference, seed, lambda: False),
        lambda: ClusterSelfPlay(game, config, seed, lambda: False, print),
    ]
    rates = np.zeros(2)
    with connected(None, sizing.threads):
        for side in 0, 1, 1, 0:
            with closing(sides[side]()) as selfplay:
                rates[side] += rate(selfplay, 10) / 2
    print(f"Self-play: local {rates[0]:,.0f}, Ray {rates[1]:,.0f}; ratio {rates[1] / rates[0]:.2f}")


def main() -> None:
    parts = {"cores": cores, "device": device, "window": window, "games": games, "ray": on_ray}
    parts |= {"busy": busy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
