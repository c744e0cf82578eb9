"""The training loop."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gonnect.errors import Failure
from gonnect.hardware import usable_cores
from gonnect.training import events
from gonnect.training.backends import PROBE_POSITIONS, Inference, Probe
from gonnect.training.config import TrainConfig
from gonnect.training.devices import use_threads
from gonnect.training.logs import MetricsFile, TensorBoard
from gonnect.training.monitor import Monitor
from gonnect.training.run import Run, new_run_path
from gonnect.training.samples import Batch
from gonnect.training.selfplay import LocalSelfPlay, SelfPlay
from gonnect.training.settings import as_config, changed_settings
from gonnect.training.signals import stop_on_signals
from gonnect.training.state import TrainingState
from gonnect.training.warm_up import warm_up

Listener = Callable[[events.Event], None]


def train(
    config: TrainConfig | Mapping[str, Any], listeners: Sequence[Listener] = ()
) -> events.Ended:
    """Train until the budget is spent or a signal comes. An existing `run_dir` is resumed.

    `config` is a `TrainConfig`, or a mapping of the settings that differ from the defaults.
    """
    config = as_config(config)
    path = Path(config.run_dir) if config.run_dir else new_run_path(f"{config.game}{config.size}")
    everyone = list(listeners)

    def report(event: events.Event) -> None:
        for listener in everyone:
            listener(event)

    def warn(text: str) -> None:
        report(events.Noted(text))

    changes = changed_settings(path, config)
    state = TrainingState(config, Run(path, warn))  # Bad input ends here, with nothing written.
    with _cluster(config), state.run.locked(), ExitStack() as logs:
        try:
            state.restore()
            for change in changes:
                warn(change)
            state.run.save_settings(config)
            if state.has_checkpoint and state.is_spent:
                ended = events.Ended(path, config, state.counters, is_finished=True)
            else:
                everyone += [
                    logs.enter_context(closing(log(path, state.counters)))
                    for log in (MetricsFile, TensorBoard)
                ]
                with closing(Trainer(state, report)) as trainer:
                    ended = trainer.run()
        except OSError as error:
            raise Failure(
                f"cannot write to {path}: {error.strerror or error}. "
                "Once that is put right, the run resumes from its last checkpoint"
            ) from error
        report(ended)
        return ended


class Trainer:
    def __init__(self, state: TrainingState, report: Listener) -> None:
        self._state, self._config, self._stop = state, state.config, threading.Event()
        self._monitor = Monitor(state, report, self._stop)
        self._warn = lambda text: report(events.Noted(text))
        self._prefetcher = ThreadPoolExecutor(1, "prefetch")
        self._callers_threads = torch.get_num_threads()
        self._selfplay = self._new_selfplay()

    def run(self) -> events.Ended:
        monitor = self._monitor
        warm_up(self._config)
        monitor.prepare(self._selfplay)
        with stop_on_signals(self._stop):  # Until here there is nothing to save.
            monitor.start_run(self._selfplay)
            while not self._must_stop():
                self._round()
            return monitor.end_run(self._selfplay)

    def _round(self) -> None:
        """Self-play runs while the learner pays for the last round's games."""
        state, monitor = self._state, self._monitor
        self._selfplay.start_round()
        if state.owes_a_step:
            with monitor.timing("learner"):
                self._learn()
            with monitor.timing("publishing"):
                self._publish(self._selfplay)
        games, effort = self._selfplay.finish_round()
        state.add(games)
        monitor.end_round(self._selfplay, games, effort)
        if games.size != state.game_to_play.size:
            state.unfinished[games.size] = self._selfplay.unfinished()
            self._selfplay.close()
            self._selfplay = self._new_selfplay()

    def close(self) -> None:
        self._selfplay.close()
        self._prefetcher.shutdown()
        torch.set_num_threads(self._callers_threads)

    def _must_stop(self) -> bool:
        return self._state.is_spent or self._stop.is_set()

    def _learn(self) -> None:
        """Pay the samples owed. Whichever side finishes first lends the other its cores."""
        learner, sizing = self._state.learner, self._state.sizing
        with closing(self._batches()) as batches:
            while self._state.owes_a_step and not self._must_stop():
                borrows = self._selfplay.is_idle and learner.device.type == "cpu"
                use_threads(sizing.threads if borrows else sizing.learner_threads)
                learner.step(next(batches))
                self._state.owed -= self._config.learner.batch
        use_threads(sizing.learner_threads)
        learner.check_finite()

    def _batches(self) -> Generator[Batch[torch.Tensor], None, None]:
        """With prefetch, each is made while the device works on the one before."""
        state = self._state

        def draw() -> Batch[torch.Tensor]:
            return state.learner.upload(
                state.replay.sample(self._config.learner.batch, state.random)
            )

        while not state.sizing.prefetches:
            yield draw()
        coming = self._prefetcher.submit(draw)
        try:
            while True:
                batch, coming = coming.result(), self._prefetcher.submit(draw)
                yield batch
        finally:
            coming.result()  # The replay must not change under it.

    def _publish(self, selfplay: SelfPlay) -> None:
        state, game = self._state, selfplay.game
        recent = state.replay.newest(game.size, len(state.replay), PROBE_POSITIONS, state.random)
        probe = (
            Probe(recent.planes, recent.legal)
            if recent
            else Probe.random(game, self._config.features)
        )
        selfplay.publish(state.learner.average, probe, state.learner.samples)

    def _new_selfplay(self) -> SelfPlay:
        state = self._state
        seed = np.random.SeedSequence(state.random.integers(2**63))
        selfplay = _selfplay(state, seed, self._must_stop, self._warn)
        use_threads(1)  # Back ends are timed as an actor runs them.
        self._publish(selfplay)
        if unfinished := state.unfinished.pop(selfplay.game.size, None):
            selfplay.take_up(unfinished)
        return selfplay


def _cluster(config: TrainConfig) -> AbstractContextManager[None]:
    if config.cluster.kind == "local":
        return nullcontext()
    from gonnect.training.cluster.connection import connected

    return connected(config.cluster.address, config.threads or usable_cores())


def _selfplay(
    state: TrainingState,
    seed: np.random.SeedSequence,
    must_stop: Callable[[], bool],
    warn: Callable[[str], None],
) -> SelfPlay:
    config, device, game = state.config, state.device, state.game_to_play
    if config.cluster.kind == "local":
        inference = Inference(config.selfplay, device, state.learner.average, state.exporter)
        return LocalSelfPlay(game, config, state.sizing, inference, seed, must_stop)
    from gonnect.training.cluster.selfplay import ClusterSelfPlay

    return ClusterSelfPlay(game, config, int(device.type == "cuda"), seed, must_stop, warn)
