"""A stand-in for a GPU. It computes nothing, and takes as long as the card would."""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from torch import nn

from gonnect.games import load_game
from gonnect.inference.backends import BackendChoice
from gonnect.search import FixedEvaluator
from gonnect.system.patching import patched
from gonnect.training import clock, trainer
from gonnect.training.learning.learner import Learner
from gonnect.training.machine import Machine
from gonnect.training.plan.rates import LAUNCH_SECONDS, evaluations_per_sample
from gonnect.training.sources import from_selfplay
from gonnect.training.state import TrainingState

STEP_LAUNCH_SECONDS = 0.0025  # Of a step in a CUDA graph, beyond its work, as on an H200.


def work_seconds(machine: Machine, weights: int, points: float, *, learns: bool) -> float:
    """For so many points of positions, beside the launch."""
    assert machine.work
    return weights * points / machine.work / (1 if learns else evaluations_per_sample(machine))


class Card:
    """Self-play and the learner queue their work on it. It is also self-play's back end."""

    name = "a stand-in"

    def __init__(self, machine: Machine, game: str, slowness: float, queue: Path) -> None:
        """Processes share a card by its `queue`, a file that tells when it is next free."""
        self.machine, self.game, self.slowness, self.weights = machine, game, slowness, 0
        self._free_at, self._lock = np.memmap(queue, np.float64), threading.Lock()

    def queue(self, seconds: float) -> float:
        """Returns the real time at which it will be done."""
        with self._lock:
            done = max(self._free_at[0], time.monotonic()) + seconds * self.slowness
            self._free_at[0] = done
        return done

    def load(self, weights: nn.Module, calibration: object) -> bool:
        self.weights = weights_of(weights)
        return True

    def evaluator(self, shape: tuple[int, ...]) -> "CardEvaluator":
        return CardEvaluator(self, shape)

    def step(self, learner: Learner, batch: Any) -> None:
        weights, points = weights_of(learner.average), batch.planes[:, 0].numel()
        work = work_seconds(self.machine, weights, points, learns=True)
        sleep_until(self.queue(STEP_LAUNCH_SECONDS + work))
        learner.samples += len(batch.value)
        learner.steps += 1


class CardEvaluator(FixedEvaluator):
    def __init__(self, card: Card, shape: tuple[int, ...]) -> None:
        super().__init__(shape, shape[2] * shape[3] + len(load_game(card.game).extra_moves))
        self._card = card

    def submit(self, count: int) -> None:
        """As a real one is, the batch is padded to its size, or a half, a quarter and so on."""
        card, most = self._card, len(self.planes)
        rows = most >> (most // max(count, min(8, most))).bit_length() - 1
        work = work_seconds(card.machine, card.weights, self.planes[:rows, 0].size, learns=False)
        self._done = card.queue(LAUNCH_SECONDS + work)

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        sleep_until(self._done)
        return super().wait()


@cache
def weights_of(network: nn.Module) -> int:
    return sum(tensor.numel() for tensor in network.parameters())


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


@contextmanager
def installed(machine: Machine, game: str, slowness: float) -> Iterator[None]:
    """Inside, runs train on the machine's cards, by a clock that is so many times slower."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        queues = [Path(folder, str(number)) for number in range(machine.cards)]
        for queue in queues:
            queue.write_bytes(bytes(8))
        card = Card(machine, game, slowness, queues[0])
        stand_ins: list[tuple[object, str, object]] = [
            (clock, "time", SimpleNamespace(monotonic=lambda: time.monotonic() / slowness)),
            (from_selfplay, "selfplay_backends", lambda *_: BackendChoice([card])),
            (trainer.Trainer, "_save", lambda loop: Path()),
            (TrainingState, "bot", lambda state: None),
            (Learner, "exporter", None),
            (Learner, "step", lambda learner, batch, spent: card.step(learner, batch)),
            (Learner, "assess", lambda *_: {}),
        ]
        for stand_in in stand_ins:
            stack.enter_context(patched(*stand_in))
        if machine.cards > 1:
            stack.enter_context(_under_ray(machine, slowness, queues))
        yield


@contextmanager
def _under_ray(machine: Machine, slowness: float, queues: list[Path]) -> Iterator[None]:
    """A real Ray is told of cards that are not there, and gives each an actor."""
    import ray

    from gonnect.training.selfplay.cluster import connection, remote_actor, selfplay

    class CardActor(remote_actor.RemoteActor):
        def __init__(self, game: Any, config: Any, cpus: int, *others: Any) -> None:
            own = replace(machine, cores=cpus, cards=1)
            card = Card(own, game.name, slowness, queues[int(ray.get_gpu_ids()[0])])
            with (
                patched(Machine, "here", lambda *_: own),
                patched(remote_actor, "Exporter", lambda *_: None),
                patched(remote_actor, "selfplay_backends", lambda *_: BackendChoice([card])),
            ):
                super().__init__(game, config, cpus, *others)

    with (
        connection.connected(None, machine.cores, machine.cards),
        patched(selfplay, "RemoteActor", CardActor),
    ):
        yield
