"""A GPU's plan, judged without the GPU: its throughput on a stand-in, or its learning for real.

The stand-in computes nothing: it takes as long as the card would, by a model fitted to an H200. The
search, the replay and the sampler are real. To stand for a host with more cores, the clock runs
slower. The run is played until its first step, and then for a while at the last stage of its plan.

With --real the card's plan is trained on this CPU, for the samples that the card would make.
"""

import argparse
import json
import math
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from torch import nn

from gonnect.cli.train_display import TrainDisplay
from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.backends import BackendChoice
from gonnect.runs import Run
from gonnect.search import FixedEvaluator
from gonnect.system.hardware import usable_cores
from gonnect.system.patching import patched
from gonnect.training import clock, events, load_config, trainer
from gonnect.training.launch import train_by
from gonnect.training.learning.learner import Learner
from gonnect.training.machine import Machine
from gonnect.training.network.shape import network_of
from gonnect.training.outlook import Outlook
from gonnect.training.plan.cards import CARDS, machine_with
from gonnect.training.plan.plan import Plan
from gonnect.training.plan.rates import LAUNCH_SECONDS, evaluations_per_sample
from gonnect.training.replay.games import Games
from gonnect.training.selfplay.actor import Actor
from gonnect.training.selfplay.warm_up import brief
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run
from gonnect.training.sources import from_selfplay
from gonnect.training.stage import Stage
from gonnect.training.state import TrainingState
from gonnect.training.storage.writer import RunWriter

CORE_SPEEDS = {"t4": 0.4}  # Of a usual host's cores, against this machine's, where it is not 1.
STEP_LAUNCH_SECONDS = 0.0025  # Of a step in a CUDA graph, beyond its work, as on an H200.
HOST_SECONDS_A_POINT = 1e-7  # Of a simulation, on this machine, roughly.
START_SECONDS = 70  # Real ones: the most that the first step is waited for.
UNEXAMINED = {"evaluation.time_share": 0, "evaluation.final_games": 0}


class Card:
    """Self-play and the learner queue their work on it. It is also self-play's back end."""

    name = "a stand-in"

    def __init__(self, machine: Machine) -> None:
        self.machine, self.slowness, self.weights = machine, 1.0, 0
        self.move_counts: dict[tuple[int, ...], int] = {}
        self._free_at, self._lock = 0.0, threading.Lock()

    def seconds(self, points: float, *, learns: bool) -> float:
        """For so many points of positions, beside the launch."""
        assert self.machine.work
        share = 1 if learns else 1 / evaluations_per_sample(self.machine)
        return share * self.weights * points / self.machine.work

    def queue(self, seconds: float) -> float:
        """Returns the real time at which it will be done."""
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic()) + seconds * self.slowness
            return self._free_at

    def load(self, weights: nn.Module, calibration: object) -> bool:
        self.weights = sum(tensor.numel() for tensor in weights.parameters())
        return True

    def evaluator(self, shape: tuple[int, ...]) -> "CardEvaluator":
        return CardEvaluator(self, shape)

    def step(self, learner: Learner, batch: Any) -> None:
        work = self.seconds(batch.planes[:, 0].numel(), learns=True)
        sleep_until(self.queue(STEP_LAUNCH_SECONDS + work))
        learner.samples += len(batch.value)
        learner.steps += 1


class CardEvaluator(FixedEvaluator):
    def __init__(self, card: Card, shape: tuple[int, ...]) -> None:
        super().__init__(shape, card.move_counts[shape[2:]])
        self._card = card

    def submit(self, count: int) -> None:
        """As a real one is, the batch is padded to its size, or a half, a quarter and so on."""
        rows = (
            len(self.planes)
            >> (len(self.planes) // max(count, min(8, len(self.planes)))).bit_length() - 1
        )
        work = self._card.seconds(self.planes[:rows, 0].size, learns=False)
        self._done = self._card.queue(LAUNCH_SECONDS + work)

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        sleep_until(self._done)
        return super().wait()


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


@contextmanager
def installed(card: Card) -> Iterator[None]:
    slow = SimpleNamespace(monotonic=lambda: time.monotonic() / card.slowness)
    stand_ins: list[tuple[object, str, object]] = [
        (clock, "time", slow),
        (from_selfplay, "selfplay_backends", lambda *_: BackendChoice([card])),
        (trainer.Trainer, "_save", lambda loop: Path()),
        (TrainingState, "bot", lambda state: None),
        (Learner, "exporter", None),
        (Learner, "step", lambda learner, batch, spent: card.step(learner, batch)),
        (Learner, "assess", lambda *_: {}),
    ]
    with ExitStack() as stack:
        for stand_in in stand_ins:
            stack.enter_context(patched(*stand_in))
        yield


def games_under_way(config: Stage, machine: Machine) -> Games:
    """At all stages, as a run's are once it has been on its board for a while."""
    game, sizes = load_game(config.game, config.size), size_run(config, machine)
    shape = sizes.in_play, game.plane_count("stones"), *game.shape
    actor = Actor(
        game, brief(config), [FixedEvaluator(shape, game.move_count)], np.random.SeedSequence(0)
    )
    actor.play(4 * game.area)
    return actor.lanes[0].unfinished()


def slowness(card: Card, config: Stage) -> float:
    """Enough for our cores to do what the host's would: no more than the card can ask of them."""
    card.weights = sum(tensor.numel() for tensor in network_of(config).parameters())
    speed = CORE_SPEEDS.get(card.machine.name, 1)
    wanted = 2 * HOST_SECONDS_A_POINT / card.seconds(1, learns=False)
    cores = min(card.machine.threads * speed, max(wanted, speed))
    return max(cores / usable_cores(), speed)


class Round(NamedTuple):
    seconds: float
    samples: int
    owes_a_step: bool
    dropped: int
    untrained: int


def rounds_of(plan: Plan, machine: Machine, real_seconds: float, *, is_start: bool) -> list[Round]:
    """How the run stood after each round: from the start to the first step, or from mid-run."""
    state, config, rounds = TrainingState(plan, machine, print), plan.stage, []
    source = state.source
    assert isinstance(source, from_selfplay.SelfPlaySource)
    if not is_start:
        source.unfinished[config.size] = games_under_way(config, machine)
    end = math.inf

    def listen(event: events.Event) -> None:
        nonlocal end
        if isinstance(event, events.Started):
            print(*event.plan, sep="\n", file=sys.stderr)
            end = time.monotonic() + real_seconds
        elif isinstance(event, events.Progressed):
            now, replay = event.counters, source.replay
            has_filled = replay.owes(config.learner.batch)
            left = replay.dropped, replay.dropped_untrained
            rounds.append(Round(now.seconds, now.samples, has_filled, *left))
            if time.monotonic() >= end or (is_start and has_filled):
                signal.raise_signal(signal.SIGINT)

    with tempfile.TemporaryDirectory() as folder:
        run = RunWriter(Run(Path(folder)), print)
        with closing(trainer.Trainer(state, run, listen)) as loop:
            loop.run()
    return rounds


def simulate(card: Card, overrides: list[str], real_seconds: float) -> dict[str, float | None]:
    request, machine = load_config("preset=gpu", "device=cpu", *overrides), card.machine
    evaluating, (plan, _) = (
        request["evaluation.time_share"],
        plan_for(request.naming(UNEXAMINED), machine),
    )
    config = plan.stage
    endless: dict[str, Any] = {"curriculum": [], "minutes": None, "samples": None}
    last = plan.stages()[-1].changed(endless)
    card.slowness = slowness(card, last)
    for size in [*config.small_boards(), *config.rehearsal.sizes, config.size]:
        game = load_game(config.game, size)
        card.move_counts[game.shape] = game.move_count

    start = rounds_of(plan, machine, START_SECONDS, is_start=True)[-1]
    rounds = rounds_of(replace(plan, stage=last, steps=()), machine, real_seconds, is_start=False)
    timed = [one for one in rounds if one.samples]
    if len(timed) < 2:
        sys.exit("Too few rounds of training ended in the time to give a rate.")
    seconds, dropped = timed[-1].seconds - timed[0].seconds, timed[-1].dropped - timed[0].dropped
    # Games that end in a bunch can outrun the card for a while, but not for an hour.
    points, positions = load_game(last.game, last.size).point_count, 1 / last.replay.reuse
    playing = card.seconds(points * positions * last.search.visits, learns=False)
    most = 1 / (card.seconds(points, learns=True) + playing)
    rate = min(most, (timed[-1].samples - timed[0].samples) / seconds)
    print(
        f"Simulated, with the clock at {1 / card.slowness:.2f} of its speed. The hour's samples "
        f"are extrapolated from {seconds:.0f} s ({len(timed) - 1} rounds) at the plan's last "
        f"stage, less {evaluating:.1%} for evaluation; earlier stages are faster. The untrained "
        f"share is of the {dropped:,} positions that left the window in that time.",
        file=sys.stderr,
    )
    return {
        "first_step_seconds": start.seconds if start.owes_a_step else None,
        "untrained_share": (timed[-1].untrained - timed[0].untrained) / dropped
        if dropped
        else None,
        "generations": Outlook.of(plan, None, machine).figures()["generations"],
        "reuse": last.replay.reuse,
        "samples_per_hour": (1 - evaluating) * 3600 * rate,
        "blocks": last.model.get("blocks"),
        "channels": last.model.get("channels"),
        "visits": last.search.visits,
    }


def train_for_real(machine: Machine, overrides: list[str]) -> dict[str, float | None]:
    plan, saved = plan_for(load_config("preset=gpu", "device=cpu", *overrides), machine)
    samples = Outlook.of(plan, saved, machine).figures()["samples"]
    plan = replace(plan, stage=plan.stage.changed({"minutes": None, "samples": samples}))
    with TrainDisplay([]) as display, redirect_stdout(sys.stderr):
        return vars(train_by(plan, saved, [display], machine).counters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("card", choices=CARDS)
    parser.add_argument("overrides", nargs="*", help="settings as for train, such as minutes=60")
    parser.add_argument("--real", action="store_true", help="train the card's plan on this CPU")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seconds", type=float, default=150, help="real ones, at the last stage")
    arguments = parser.parse_intermixed_args()
    card = Card(machine_with(arguments.card))
    try:
        if arguments.real:
            figures = train_for_real(card.machine, arguments.overrides)
        else:
            with installed(card):
                figures = simulate(card, arguments.overrides, arguments.seconds)
    except BadInput as error:
        parser.exit(2, f"{error}\n")
    lines = (f"{key}{' (simulated)' * (not arguments.real)}: {n}" for key, n in figures.items())
    print(json.dumps(figures) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
