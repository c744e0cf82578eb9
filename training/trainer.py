"""The training loop: learn from a source of batches, save, evaluate, and follow the plan."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
import torch

from gonnect.runs.history import differences, log_changes
from gonnect.system.hardware import usable_cores
from gonnect.system.stopping import stop_on_signals

from . import events
from .learning.feed import feed
from .learning.threads import ThreadChoice
from .network.devices import use_threads
from .reporting.reporter import Reporter
from .state import TrainingState
from .storage.writer import RunWriter


class Trainer:
    def __init__(self, state: TrainingState, writer: RunWriter, report: events.Listener) -> None:
        self._state, self._writer = state, writer
        self._reporter = Reporter(state, report)
        self._saved_at = state.clock.seconds
        self._callers_threads = torch.get_num_threads()
        self._threads = ThreadChoice(usable_cores())

    def run(self, forecast: Sequence[str] = ()) -> events.Ended:
        state = self._state
        state.source.start(state.learner, state.counters)
        state.source.warm_up()
        state.evaluation.start(state.bot(), state.clock.seconds)
        if not self._writer.run.checkpoints():
            self._save()
        with stop_on_signals(state.stop):  # Until here there is nothing to save.
            self._reporter.started(self._writer.run.path, forecast)
            state.clock.start()
            while not state.must_stop():
                self._round()
            return self._finish()

    def close(self) -> None:
        self._state.source.close()
        torch.set_num_threads(self._callers_threads)

    def _round(self) -> None:
        """Self-play runs while the learner pays for the last round's games."""
        state, timing = self._state, self._reporter.timing
        if steps := state.source.start_round(state.learner):
            with timing("learner"):
                self._learn(steps)
        if played := state.source.finish_round(state.learner, lambda: state.counters):
            state.count(played.games)
            self._writer.add(played.games)
        self._reporter.progressed(played)
        if state.must_stop():
            return
        is_save_due = self._is_save_due()
        if is_save_due or self._reporter.is_measure_due():
            self._reporter.measure()
        if is_save_due:
            with timing("saving"):
                self._save()
            self._evaluate()
        self._follow_plan()

    def _learn(self, steps: int) -> None:
        """Whichever side finishes first lends the other its cores."""
        state = self._state
        learner, source, sizing = state.learner, state.source, state.sizing
        with closing(
            feed(lambda: learner.upload(source.draw()), steps, sizing.samplers)
        ) as batches:
            for _ in range(steps):
                if state.must_stop():
                    break
                borrows = source.is_idle and sizing.device.type == "cpu"
                threads = sizing.threads if borrows else sizing.learner_threads
                with self._threads.step(threads):
                    learner.step(next(batches), state.budget_spent)
        use_threads(1)
        if learner.leave_f16_if_stuck():
            self._reporter.note("Every step overflows in f16, so the learner goes on in f32.")
        learner.check_finite()

    def _follow_plan(self) -> None:
        state, now = self._state, self._state.counters
        if (plan := state.plan.at(now.seconds, now.samples)) is not state.plan:
            changes = differences(state.stage.flat(), plan.stage.flat())
            state.enter(plan)
            state.source.start(state.learner, now)
            log_changes(self._writer.run, changes, now.seconds, now.samples)
            self._reporter.stepped(changes)

    def _is_save_due(self) -> bool:
        seconds, config = self._state.clock.seconds, self._state.stage.checkpoint
        interval = np.clip(seconds / 12, config.min_seconds, config.max_seconds)
        return seconds - self._saved_at >= interval

    def _save(self) -> None:
        state = self._state
        self._writer.save(state.checkpoint(), keeps_all=state.stage.replay.keep == "all")
        self._writer.thin(state.stage.checkpoint.keep)
        self._saved_at = state.clock.seconds

    def _evaluate(self) -> None:
        evaluation, seconds = self._state.evaluation, self._saved_at
        if self._state.learner.steps and evaluation.is_due(seconds):
            with self._reporter.timing("evaluation"):
                curve = evaluation.evaluate(self._writer.run, seconds)
                with evaluation.charged():
                    self._reporter.evaluated(curve)

    def _finish(self) -> events.Ended:
        state = self._state
        figures = self._reporter.last_figures()
        self._save()
        counters, is_spent, curve, match = state.counters, state.is_spent, None, None
        if not state.stop.is_set():
            evaluation, run, counting = state.evaluation, self._writer.run, self._reporter.counting
            if evaluation.is_on:
                on_game = counting("Rating the last checkpoint")
                curve = evaluation.evaluate(run, counters.seconds, is_last=True, on_game=on_game)
            self._reporter.illustrate()
            on_game = counting("The closing match", state.stage.evaluation.final_games)
            match = evaluation.final_match(state.bot(), on_game)
        self._reporter.finished(figures, curve, match)
        path, is_exhausted = self._writer.run.path, state.source.is_exhausted
        return events.Ended(path, state.stage, counters, is_spent, match, is_exhausted)
