"""Turns what the loop has done into events. It changes nothing of the run."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

import numpy as np

from gonnect.evaluation.matches.match import Match
from gonnect.evaluation.matches.statistics import score_of
from gonnect.evaluation.progress.curve import BUILTIN, LEVELLING, Curve
from gonnect.games import Board, load_game
from gonnect.players.style import Style
from gonnect.runs.history import Changes

from .. import events
from ..network.devices import idle_gpu_warning
from ..replay.games import Games, no_games
from ..sources.source import Played
from ..state import TrainingState
from .card import card_figures, card_use
from .meter import Meter
from .summary import plan_lines

_METRICS_SECONDS = 5.0, 60.0  # Between lines: a fiftieth of the run so far, within these.


class Reporter:
    def __init__(self, state: TrainingState, report: events.Listener) -> None:
        self._state, self._report = state, report
        self._meter = Meter()
        self._samples = state.learner.samples
        self._pictures_due = 300.0  # Earlier, they would leave the evaluation matches no time.
        self._level_for = 0  # Evaluations in a row.
        self._has_measured = False
        self._warned: set[str] = set()
        self._last_games: Games | None = None

    def timing(self, part: str) -> AbstractContextManager[None]:
        return self._meter.timing(part)

    def note(self, text: str) -> None:
        self._report(events.Noted(text))

    def started(self, path: Path, forecast: Sequence[str]) -> None:
        state, stage = self._state, self._state.stage
        summary = (
            f"{load_game(stage.game, stage.size)} on {state.machine.name}, "
            f"{state.machine.threads} thread(s); {self._weights:,} weights; {state.source.name}"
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
        self._meter.card_use += card_use(state.machine.device)
        self._samples = state.learner.samples
        self._report(events.Progressed(state.counters, state.budget_spent, board.size))
        self._warn(is_late=(state.budget_spent or 0) > 0.25 or state.clock.seconds > 600)

    def stepped(self, changes: Changes) -> None:
        if changes:
            self.note(f"Now {', '.join(f'{key}={new}' for key, (_, new) in changes.items())}.")

    def is_measure_due(self) -> bool:
        seconds = self._state.counters.seconds
        return self._meter.age >= np.clip(seconds / 50, *_METRICS_SECONDS)

    def measure(self) -> None:
        self._report(self._figures(is_last=False))

    def evaluated(self, curve: Curve) -> None:
        """Its figures join the next line of metrics."""
        self._meter.extras |= _strength(curve)
        is_level = (
            curve.verdict == LEVELLING and self._state.source.board.size == self._state.stage.size
        )
        self._level_for = self._level_for + 1 if is_level else 0
        if self._level_for == 2:  # One of many looks may err.
            self.note(f"The run is levelling off: its last doubling gained {curve.gain}.")
        if (seconds := self._state.counters.seconds) >= self._pictures_due:
            self._pictures_due = seconds * 1.5
            self.illustrate()

    def counting(self, label: str, total: int | None = None) -> Callable[[], None]:
        """What to call after each game of a match."""
        games = count(1)
        return lambda: self._report(events.Evaluating(label, next(games), total))

    def last_figures(self) -> events.Measured:
        return self._figures(is_last=True)

    def finished(self, figures: events.Measured, curve: Curve | None, match: Match | None) -> None:
        self._warn(is_late=True)
        if curve:
            for name in [name for name in figures.scalars if name.startswith("strength/")]:
                del figures.scalars[name]  # Of an earlier checkpoint.
            figures.scalars.update(_strength(curve))
        if match:
            figures.scalars["strength/final_score"] = match.score
        self._report(figures)

    def illustrate(self) -> None:
        state, games = self._state, self._last_games
        if games is None:
            return
        board = Board(games.size, self._state.stage.game, swap=False)
        bot = state.evaluation.bot(state.bot(), 1)
        bot.style = Style(sharpness=1)  # The network's own policy.
        opening = bot.analyse(board)
        for move in games.moves[len(games.moves) - games.lengths[-1] :]:
            board.step(board.game.move_names[move])
        self._report(events.Illustrated(state.counters, opening, board))

    @property
    def _weights(self) -> int:
        return sum(parameter.numel() for parameter in self._state.learner.network.parameters())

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
        scalars["learner/weights"] = self._weights
        scalars |= {"replay/exhausted": 1} if state.source.is_exhausted else {}
        scalars |= card_figures(state.machine.device, self._meter.card_use)
        scalars |= state.source.figures(learner, is_last=is_last)
        self._meter, self._has_measured = Meter(), True
        return events.Measured(state.counters, scalars)


def _strength(curve: Curve) -> dict[str, float]:
    """An open end of an interval is left out, and so is a shipped bot that is out of reach."""
    builtin = curve.elo(BUILTIN) if curve.yardstick == BUILTIN else None
    estimates = {"elo": curve.elo(), "elo_vs_builtin": builtin, "elo_per_doubling": curve.gain}
    scalars = {
        f"strength/{name}{end}": value
        for name, estimate in estimates.items()
        for end, value in zip(("", "_low", "_high"), estimate or (), strict=False)
        if math.isfinite(value)
    }
    if "strength/elo" in scalars:
        scalars["strength/baseline_score"] = score_of(scalars["strength/elo"])
    return scalars
