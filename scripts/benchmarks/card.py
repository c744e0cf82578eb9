"""The real plan and the real loop against a stand-in for a GPU. All figures are simulated.

The stand-in computes nothing: it takes as long as the card would by its published rate. The search,
the replay and the sampler are real. To stand for a host with more cores, the clock runs slower.
The run is played until its first step, and then for a while at the last stage of its plan.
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
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.backends import BackendChoice
from gonnect.runs import Run
from gonnect.search import FixedEvaluator
from gonnect.system.hardware import usable_cores
from gonnect.system.patching import patched
from gonnect.training import clock, events, load_config, trainer
from gonnect.training.learning.learner import Learner
from gonnect.training.machine import Machine
from gonnect.training.network.shape import network_of
from gonnect.training.plan.plan import Plan
from gonnect.training.replay.games import Games
from gonnect.training.selfplay.actor import Actor
from gonnect.training.selfplay.warm_up import brief
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run
from gonnect.training.sources import from_selfplay
from gonnect.training.stage import Stage
from gonnect.training.state import TrainingState
from gonnect.training.storage.writer import RunWriter


class Model(NamedTuple):
    evaluations: float
    """A second, of 10x128 on 13x13 in half precision."""
    multiprocessors: int
    cores: int
    """Of its usual host."""
    core_speed: float
    """Of those, against this machine's."""

    def machine(self) -> Machine:
        """As the plan sees it, though torch's tensors stay on the CPU."""
        work = REFERENCE_WORK * self.evaluations / SAMPLE_EVALUATIONS
        return Machine(torch.device("cpu"), "a stand-in", self.cores, self.multiprocessors, work)


MODELS = {
    "t4": Model(13_000, 40, 2, 0.4),
    "rtx3060": Model(15_000, 28, 6, 1),
    "h100": Model(170_000, 132, 16, 1),
}
REFERENCE_WORK = 20 * 10 * 128**2 * 169
LEAST_BATCH_SECONDS, STEP_LAUNCH_SECONDS, SAMPLE_EVALUATIONS = 0.0003, 0.015, 3
HOST_SECONDS_A_POINT = 1.5e-7  # Of a simulation, on this machine, roughly.
START_SECONDS = 70  # Real ones: the most that the first step is waited for.
UNEXAMINED = {"evaluation.time_share": 0, "evaluation.final_games": 0}


class Card:
    """Self-play and the learner queue their work on it. It is also self-play's back end."""

    name = "a stand-in"

    def __init__(self, model: Model) -> None:
        self.model, self.slowness, self.weights = model, 1.0, 0
        self.move_counts: dict[tuple[int, ...], int] = {}
        self._free_at, self._lock = 0.0, threading.Lock()

    def queue(self, work: float) -> float:
        """Returns the real time at which it will be done."""
        seconds = max(LEAST_BATCH_SECONDS, work / (REFERENCE_WORK * self.model.evaluations))
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic()) + seconds * self.slowness
            return self._free_at

    def load(self, weights: nn.Module, calibration: object) -> bool:
        self.weights = sum(tensor.numel() for tensor in weights.parameters())
        return True

    def evaluator(self, shape: tuple[int, ...]) -> "CardEvaluator":
        return CardEvaluator(self, shape)

    def step(self, learner: Learner, batch: Any) -> None:
        """The host launches a step while the card is at work on it."""
        launched = time.monotonic() + STEP_LAUNCH_SECONDS * self.slowness
        done = self.queue(SAMPLE_EVALUATIONS * self.weights * batch.planes[:, 0].numel())
        sleep_until(max(launched, done))
        learner.samples += len(batch.value)
        learner.steps += 1


class CardEvaluator(FixedEvaluator):
    def __init__(self, card: Card, shape: tuple[int, ...]) -> None:
        super().__init__(shape, card.move_counts[shape[2:]])
        self._card = card

    def submit(self, count: int) -> None:
        self._done = self._card.queue(self._card.weights * self.planes[:, 0].size)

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
        (Learner, "assess", lambda learner, batches: {}),
    ]
    with ExitStack() as stack:
        for stand_in in stand_ins:
            stack.enter_context(patched(*stand_in))
        yield


def games_under_way(config: Stage, machine: Machine) -> Games:
    """At all stages, as a run's are once it has been on its board for a while."""
    game, sizes = load_game(config.game, config.size), size_run(config, machine)
    shape = sizes.actors * sizes.lanes * sizes.batch, game.plane_count("stones"), *game.shape
    actor = Actor(
        game, brief(config), [FixedEvaluator(shape, game.move_count)], np.random.SeedSequence(0)
    )
    actor.play(4 * game.area)
    return actor.lanes[0].unfinished()


def slowness(model: Model, config: Stage) -> float:
    """Enough for our cores to do what the host's would: no more than the card can ask of them."""
    weights = sum(tensor.numel() for tensor in network_of(config).parameters())
    wanted = model.evaluations * REFERENCE_WORK / weights * HOST_SECONDS_A_POINT
    cores = min(model.machine().threads * model.core_speed, max(wanted, model.core_speed))
    return max(cores / usable_cores(), model.core_speed)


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
    request, machine = load_config("preset=gpu", "device=cpu", *overrides), card.model.machine()
    exams, (plan, _) = (
        request["evaluation.time_share"],
        plan_for(request.naming(UNEXAMINED), machine),
    )
    config = plan.stage
    endless: dict[str, Any] = {"curriculum": [], "minutes": None, "samples": None}
    last = plan.stages()[-1].changed(endless)
    card.slowness = slowness(card.model, last)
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
    evaluations = SAMPLE_EVALUATIONS + last.search.visits / last.replay.reuse
    work = evaluations * card.weights * load_game(last.game, last.size).point_count
    most = card.model.evaluations * REFERENCE_WORK / work
    rate = min(most, (timed[-1].samples - timed[0].samples) / seconds)
    print(
        f"Simulated, with the clock at {1 / card.slowness:.2f} of its speed. The hour's samples "
        f"are extrapolated from {seconds:.0f} s ({len(timed) - 1} rounds) at the plan's last "
        f"stage, less {exams:.1%} for exams; earlier stages are faster. The untrained share is "
        f"of the {dropped:,} positions that left the window in that time.",
        file=sys.stderr,
    )
    return {
        "first_step_seconds": start.seconds if start.owes_a_step else None,
        "untrained_share": (timed[-1].untrained - timed[0].untrained) / dropped
        if dropped
        else None,
        "reuse": last.replay.reuse,
        "samples_per_hour": (1 - exams) * 3600 * rate,
        "blocks": last.model.get("blocks"),
        "channels": last.model.get("channels"),
        "visits": last.search.visits,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("card", choices=MODELS)
    parser.add_argument("overrides", nargs="*", help="settings as for train, such as minutes=60")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seconds", type=float, default=150, help="real ones, at the last stage")
    arguments = parser.parse_intermixed_args()
    card = Card(MODELS[arguments.card])
    try:
        with installed(card):
            figures = simulate(card, arguments.overrides, arguments.seconds)
    except BadInput as error:
        parser.exit(2, f"{error}\n")
    lines = (f"{key} (simulated): {value}" for key, value in figures.items())
    print(json.dumps(figures) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
