"""What happens between rounds: metrics, checkpoints and exams, each when it is due."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

from gonnect.games import Board, load_game
from gonnect.players.bot import Style
from gonnect.training import events
from gonnect.training.actor import Effort
from gonnect.training.devices import describe, idle_gpu_warning
from gonnect.training.games import Games, no_games
from gonnect.training.meter import Meter
from gonnect.training.selfplay import SelfPlay
from gonnect.training.state import TrainingState

_METRICS_SECONDS = 5.0, 60.0  # Between lines: a fiftieth of the run so far, within these.
_UNSEEN_SAMPLES = 256


class Monitor:
    def __init__(
        self, state: TrainingState, report: Callable[[events.Event], None], stop: threading.Event
    ) -> None:
        self._state, self._report, self._stop = state, report, stop
        self._meter = Meter()
        self._saved_at = state.counters.seconds
        self._samples = state.learner.samples
        self._unseen: Games | None = None
        self._pictures_due = 60.0  # Earlier, they would leave the exams no time.
        self._has_measured = False
        self._last_games: Games | None = None
        self._random = np.random.default_rng(0)  # Its own, since it is drawn from by the clock.

    def timing(self, part: str) -> AbstractContextManager[None]:
        return self._meter.timing(part)

    def prepare(self, selfplay: SelfPlay) -> None:
        state = self._state
        state.examiner.warm_up(state.bot(), state.game)
        if not state.has_checkpoint:
            state.save(selfplay.unfinished())

    def start_run(self, selfplay: SelfPlay) -> None:
        state, config = self._state, self._state.config
        weights = sum(parameter.numel() for parameter in state.learner.network.parameters())
        summary = (
            f"{load_game(config.game, config.size)} on {describe(state.device)}, "
            f"{state.sizing.threads} thread(s); {weights:,} weights; {config.search.root} search "
            f"in {selfplay.backend_name}"
        )
        if config.device == "auto" and (warning := idle_gpu_warning()):
            self._report(events.Noted(warning))
        self._report(events.Started(state.run.path, config, state.counters, summary))
        state.start_clock()
        self._meter = Meter()

    def end_round(self, selfplay: SelfPlay, games: Games, effort: Effort) -> None:
        state, config = self._state, self._state.config.checkpoint
        if games.size in state.config.rehearsal.sizes and games.size < state.game.size:
            games = no_games(state.game)  # The curves are of one board.
        self._meter.count_round(selfplay.game, games, effort, state.learner.samples - self._samples)
        self._samples, self._unseen = state.learner.samples, games
        self._last_games = games if games.positions else self._last_games
        self._report(events.Progressed(state.counters, state.budget_spent))
        if state.is_spent or self._stop.is_set():
            return
        seconds = state.counters.seconds
        if seconds - self._saved_at >= np.clip(
            seconds / 12, config.min_seconds, config.max_seconds
        ):
            self._checkpoint(selfplay)
        elif self._meter.age >= np.clip(seconds / 50, *_METRICS_SECONDS):
            self._report(self._measure(selfplay))

    def end_run(self, selfplay: SelfPlay) -> events.Ended:
        state = self._state
        # The last round was cut short, which would skew the rates of a brief stretch.
        last = self._measure(selfplay, with_rates=not self._has_measured)
        state.save(selfplay.unfinished())
        counters, match = state.counters, None
        if not self._stop.is_set():
            self._illustrate()
            match = state.examiner.final_match(state.bot(), state.game, self._stop)
        if match:
            last.scalars["strength/final_score"] = match.score
        self._report(last)
        return events.Ended(state.run.path, state.config, counters, state.is_spent, match)

    def _checkpoint(self, selfplay: SelfPlay) -> None:
        state = self._state
        self._report(self._measure(selfplay))
        with self.timing("saving"):
            folder = state.save(selfplay.unfinished())
        self._saved_at = state.counters.seconds
        if state.learner.steps and state.examiner.is_affordable(self._saved_at):
            with self.timing("evaluation"):
                scalars = state.examiner.examine(
                    folder.name, state.bot(), state.game, self._saved_at, self._stop
                )
                if scalars and self._saved_at >= self._pictures_due:
                    self._pictures_due = self._saved_at * 1.5
                    with state.examiner.charged():
                        self._illustrate()
            self._meter.extras |= scalars

    def _measure(self, selfplay: SelfPlay, *, with_rates: bool = True) -> events.Measured:
        state, learner = self._state, self._state.learner
        scalars = self._meter.scalars() | {f"loss/{k}": v for k, v in learner.take_losses().items()}
        scalars |= {"replay/positions": len(state.replay), "games/size": state.game.size}
        scalars |= selfplay.take_figures() | (self._meter.rates() if with_rates else {})
        scalars["learner/rate"] = learner.optimizer.param_groups[0]["lr"]
        if (games := self._unseen) and (  # The learner has yet to draw from the last round.
            batch := state.replay.newest(games.size, games.positions, _UNSEEN_SAMPLES, self._random)
        ):
            scalars |= {f"unseen/{k}": v for k, v in learner.assess(learner.upload(batch)).items()}
        self._meter, self._has_measured = Meter(), True
        return events.Measured(state.counters, scalars)

    def _illustrate(self) -> None:
        state, games = self._state, self._last_games
        if games is None:
            return
        board = Board(games.size, state.config.game, swap=False)
        bot = state.examiner.bot(state.bot(), 1)
        bot.style = Style(sharpness=1)  # The network's own policy.
        opening = bot.analyse(board)
        for move in games.moves[len(games.moves) - games.lengths[-1] :]:
            board.play(board.game.move_names[move])
        self._report(events.Illustrated(state.counters, opening, board))
