"""The training loop: play, learn, publish, save, examine."""

import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import torch

from gonnect.inference.calibration import POSITIONS, Calibration
from gonnect.runs import Run
from gonnect.system.stopping import stop_on_signals

from . import events
from .config import TrainConfig
from .learning.feed import feed
from .learning.threads import ThreadChoice
from .network.backends import selfplay_backends
from .network.devices import use_threads
from .reporting.reporter import Reporter
from .selfplay.local import LocalSelfPlay, SelfPlay
from .selfplay.warm_up import warm_up
from .sizing import Sizing, size_run
from .state import TrainingState
from .storage.writer import RunWriter


class Trainer:
    def __init__(
        self,
        config: TrainConfig,
        sizing: Sizing,
        state: TrainingState,
        run: RunWriter,
        report: events.Listener,
    ) -> None:
        self._config, self._sizing, self._state, self._run = config, sizing, state, run
        self._reporter = Reporter(state, report)
        self._stop = threading.Event()
        self._saved_at = state.progress.counters.seconds
        self._callers_threads = torch.get_num_threads()
        self._threads = ThreadChoice()
        state.follow_schedule()
        state.boards.advance(state.learner.samples, state.progress.budget_spent)
        self._start_selfplay()

    def run(self) -> events.Ended:
        state = self._state
        self._warm_up()
        state.examiner.warm_up(state.bot(), state.boards.reached)
        if not Run(self._run.path).checkpoints():
            self._save()
        with stop_on_signals(self._stop):  # Until here there is nothing to save.
            self._reporter.started(self._run.path, self._sizing, self._selfplay)
            state.progress.start_clock()
            while not self._must_stop():
                self._round()
            return self._finish()

    def close(self) -> None:
        self._selfplay.close()
        torch.set_num_threads(self._callers_threads)

    def _warm_up(self) -> None:
        warm_up(self._state.config)

    def _round(self) -> None:
        """Self-play runs while the learner pays for the last round's games."""
        timing = self._reporter.timing
        self._selfplay.start_round()
        if self._owes_a_step():
            with timing("learner"):
                self._learn()
            with timing("publishing"):
                self._publish()
        self._play_out_round()
        if self._must_stop():
            return
        is_save_due = self._is_save_due()
        if is_save_due or self._reporter.is_measure_due():
            self._reporter.measure(self._selfplay)
        if is_save_due:
            with timing("saving"):
                folder = self._save()
            self._examine(folder.name)
        self._move_on()

    def _play_out_round(self) -> None:
        state = self._state
        games, effort = self._selfplay.finish_round()
        state.add(games)
        self._run.add(games)
        state.boards.advance(state.learner.samples, state.progress.budget_spent)
        self._reporter.played(self._selfplay.game, games, effort)

    def _learn(self) -> None:
        """Pay the samples owed. Whichever side finishes first lends the other its cores."""
        learner, replay, sizing = self._state.learner, self._state.replay, self._sizing
        size, random = self._state.config.learner.batch, self._state.random
        steps = int(replay.owed // size)
        batches = feed(lambda: learner.upload(replay.sample(size, random)), steps, sizing.samplers)
        with closing(batches):
            while self._owes_a_step() and not self._must_stop():
                borrows = self._selfplay.is_idle and sizing.device.type == "cpu"
                with self._threads.step(sizing.threads if borrows else sizing.learner_threads):
                    learner.step(next(batches), self._state.progress.budget_spent)
                replay.owed -= size
        use_threads(1)
        if learner.leave_f16_if_stuck():
            self._reporter.note("Every step overflows in f16, so the learner goes on in f32.")
        learner.check_finite()

    def _publish(self) -> None:
        state, game = self._state, self._selfplay.game
        if recent := state.replay.newest(game.size, len(state.replay), POSITIONS, state.random):
            calibration = Calibration(recent.planes, recent.legal)
        else:
            calibration = Calibration.random(game, self._state.config.features)
        self._selfplay.publish(state.learner.average, calibration, state.learner.samples)

    def _save(self) -> Path:
        state = self._state
        checkpoint = state.checkpoint(self._selfplay.unfinished())
        keeps_all = state.config.replay.keep == "all"
        folder = self._run.save(checkpoint, state.learner.samples, len(state.replay), keeps_all)
        self._run.thin(self._state.config.checkpoint.keep, state.examiner.anchor_name)
        self._saved_at = state.progress.counters.seconds
        return folder

    def _examine(self, name: str) -> None:
        state, seconds = self._state, self._saved_at
        if not (state.learner.steps and state.examiner.is_affordable(seconds)):
            return
        with self._reporter.timing("evaluation"):
            bot, game = state.bot(), state.boards.reached
            if scalars := state.examiner.examine(name, bot, game, seconds, self._stop):
                with state.examiner.charged():
                    self._reporter.examined(scalars)

    def _finish(self) -> events.Ended:
        state = self._state
        figures = self._reporter.last_figures(self._selfplay)
        self._save()
        counters, match = state.progress.counters, None
        if not self._stop.is_set():
            self._reporter.illustrate()
            match = state.examiner.final_match(state.bot(), state.boards.reached, self._stop)
        self._reporter.finished(figures, match)
        return events.Ended(self._run.path, self._config, counters, state.progress.is_spent, match)

    def _must_stop(self) -> bool:
        return self._state.progress.is_spent or self._stop.is_set()

    def _owes_a_step(self) -> bool:
        return self._state.replay.owes(self._state.config.learner.batch)

    def _is_save_due(self) -> bool:
        seconds, config = self._state.progress.counters.seconds, self._state.config.checkpoint
        interval = np.clip(seconds / 12, config.min_seconds, config.max_seconds)
        return seconds - self._saved_at >= interval

    def _move_on(self) -> None:
        """Follow the schedule and the curriculum. Games in play go on under the new settings."""
        steps = self._state.follow_schedule()
        self._reporter.stepped(steps)
        if steps or self._selfplay.game != self._state.boards.in_play:
            self._restart_selfplay()

    def _restart_selfplay(self) -> None:
        self._state.boards.unfinished[self._selfplay.game.size] = self._selfplay.unfinished()
        self._selfplay.close()
        self._start_selfplay()

    def _start_selfplay(self) -> None:
        self._sizing = size_run(self._state.config, self._sizing.device)
        self._selfplay = self._new_selfplay()
        use_threads(1)  # Back ends are timed as an actor runs them.
        self._publish()
        if unfinished := self._state.boards.unfinished.pop(self._selfplay.game.size, None):
            self._selfplay.take_up(unfinished)

    def _new_selfplay(self) -> SelfPlay:
        config, state, device = self._state.config, self._state, self._sizing.device
        game, seed = state.boards.in_play, np.random.SeedSequence(state.random.integers(2**63))
        openings = state.boards.openings
        if config.cluster.kind == "local":
            choice = selfplay_backends(config.selfplay, device, state.exporter)
            return LocalSelfPlay(
                game, config, self._sizing, choice, seed, self._must_stop, openings
            )
        from .selfplay.cluster.selfplay import ClusterSelfPlay

        gpus = int(device.type == "cuda")
        return ClusterSelfPlay(
            game, config, gpus, seed, self._must_stop, self._reporter.note, openings
        )
