"""Turns what the loop has done into events. It changes nothing of the run."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from gonnect.evaluation.matches.match import Match
from gonnect.games import Board, load_game
from gonnect.players.style import Style
from gonnect.runs.history import Changes

from .. import events
from ..network.devices import idle_gpu_warning
from ..replay.games import Games, no_games
from ..sources.source import Played
from ..state import TrainingState
from .meter import Meter
from .summary import plan_lines

_METRICS_SECONDS = 5.0, 60.0  # Between lines: a fiftieth of the run so far, within these.


class Reporter:
    def __init__(self, state: TrainingState, report: events.Listener) -> None:
        self._state, self._report = state, report
        self._meter = Meter()
        self._samples = state.learner.samples
        self._pictures_due = 60.0  # Earlier, they would leave the exams no time.
        self._has_measured = False
        self._warned: set[str] = set()
        self._last_games: Games | None = None

    def timing(self, part: str) -> AbstractContextManager[None]:
        return self._meter.timing(part)

    def note(self, text: str) -> None:
        self._report(events.Noted(text))

    def started(self, path: Path, forecast: Sequence[str]) -> None:
        state, stage = self._state, self._state.stage
        weights = sum(parameter.numel() for parameter in state.learner.network.parameters())
        summary = (
            f"{load_game(stage.game, stage.size)} on {state.machine.name}, "
            f"{state.machine.threads} thread(s); {weights:,} weights; {state.source.name}"
        )
        if stage.device == "auto" and (warning := idle_gpu_warning()):
            self.note(warning)
        plan = *plan_lines(state.plan, state.sizing), *forecast
        self._report(events.Started(path, stage, state.counters, summary, plan))
        self._meter = Meter()

    def progressed(self, played: Played | None) -> None:
        state, board = self._state, self._state.source.board
        if played:
            games = played.games
            if games.size in state.stage.rehearsal.sizes and games.size < board.size:
                games = no_games(board)  # The curves are of one board.
            self._meter.count_games(board, games, played.effort)
            self._last_games = games if games.positions else self._last_games
        self._meter.count_samples(state.learner.samples - self._samples)
        self._samples = state.learner.samples
        self._report(events.Progressed(state.counters, state.budget_spent))
        self._warn(is_late=(state.budget_spent or 0) > 0.25 or state.clock.seconds > 600)

    def stepped(self, changes: Changes) -> None:
        if changes:
            self.note(f"Now {', '.join(f'{key}={new}' for key, (_, new) in changes.items())}.")

    def is_measure_due(self) -> bool:
        seconds = self._state.counters.seconds
        return self._meter.age >= np.clip(seconds / 50, *_METRICS_SECONDS)

    def measure(self) -> None:
        self._report(self._figures(is_last=False))

    def examined(self, scalars: dict[str, float]) -> None:
        """They join the next line of metrics."""
        self._meter.extras |= scalars
        if (seconds := self._state.counters.seconds) >= self._pictures_due:
            self._pictures_due = seconds * 1.5
            self.illustrate()

    def last_figures(self) -> events.Measured:
        return self._figures(is_last=True)

    def finished(self, figures: events.Measured, match: Match | None) -> None:
        self._warn(is_late=True)
        if match:
            figures.scalars["strength/final_score"] = match.score
        self._report(figures)

    def illustrate(self) -> None:
        state, games = self._state, self._last_games
        if games is None:
            return
        board = Board(games.size, self._state.stage.game, swap=False)
        bot = state.examiner.bot(state.bot(), 1)
        bot.style = Style(sharpness=1)  # The network's own policy.
        opening = bot.analyse(board)
        for move in games.moves[len(games.moves) - games.lengths[-1] :]:
            board.step(board.game.move_names[move])
        self._report(events.Illustrated(state.counters, opening, board))

    def _warn(self, *, is_late: bool) -> None:
        """Once of each kind."""
        for kind, text in self._state.source.warnings(self._state.learner, is_late=is_late).items():
            if kind not in self._warned:
                self._warned.add(kind)
                self.note(text)

    def _figures(self, *, is_last: bool) -> events.Measured:
        """The last round was cut short, which would skew the rates of a brief stretch."""
        state, learner = self._state, self._state.learner
        scalars = self._meter.scalars() | {f"loss/{k}": v for k, v in learner.take_losses().items()}
        scalars |= {} if is_last and self._has_measured else self._meter.rates()
        scalars["games/size"] = state.source.board.size
        scalars["learner/rate"] = learner.optimizer.param_groups[0]["lr"]
        scalars |= state.source.figures(learner, is_last=is_last)
        self._meter, self._has_measured = Meter(), True
        return events.Measured(state.counters, scalars)
