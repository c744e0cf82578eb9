"""Turns what the loop has done into events. It changes nothing of the run."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from gonnect.evaluation.matches.match import Match
from gonnect.games import Board, Game, load_game
from gonnect.players.style import Style

from .. import events
from ..network.devices import describe, idle_gpu_warning
from ..plan.schedule import Step
from ..plan.summary import plan_lines
from ..replay.dataset import Dataset
from ..replay.games import Games, no_games
from ..selfplay.actor import Effort
from ..selfplay.local import SelfPlay
from ..sizing import Sizing
from ..state import TrainingState
from .meter import Meter

_METRICS_SECONDS = 5.0, 60.0  # Between lines: a fiftieth of the run so far, within these.
_UNSEEN_SAMPLES = 256
_HELD_OUT_BATCHES, _LAST_HELD_OUT_BATCHES = 2, 16
_OF_SELFPLAY = "speed/simulations_per_s", "speed/games_per_s", "time/search", "time/network"


class Reporter:
    def __init__(self, state: TrainingState, report: events.Listener) -> None:
        self._state, self._report = state, report
        self._meter = Meter()
        self._samples = state.learner.samples
        self._unseen: Games | None = None
        self._pictures_due = 60.0  # Earlier, they would leave the exams no time.
        self._has_measured = False
        self._warned: set[str] = set()
        self._last_games: Games | None = None
        self._random = np.random.default_rng(0)  # Its own, since it is drawn from by the clock.

    def timing(self, part: str) -> AbstractContextManager[None]:
        return self._meter.timing(part)

    def note(self, text: str) -> None:
        self._report(events.Noted(text))

    def started(self, path: Path, sizing: Sizing, selfplay: SelfPlay) -> None:
        state, config = self._state, self._state.config
        weights = sum(parameter.numel() for parameter in state.learner.network.parameters())
        search = f"{config.search.root} search in {selfplay.backend_name}"
        source = f"the games of {config.data}" if config.data else search
        summary = (
            f"{load_game(config.game, config.size)} on {describe(sizing.device)}, "
            f"{sizing.threads} thread(s); {weights:,} weights; {source}"
        )
        if config.device == "auto" and (warning := idle_gpu_warning()):
            self.note(warning)
        plan = tuple(plan_lines(config, sizing, state.schedule))
        self._report(events.Started(path, config, state.progress.counters, summary, plan))
        self._meter = Meter()

    def played(self, game: Game, games: Games, effort: Effort) -> None:
        state, main = self._state, self._state.boards.reached
        if games.size in self._state.config.rehearsal.sizes and games.size < main.size:
            games = no_games(main)  # The curves are of one board.
        self._meter.count_round(game, games, effort, state.learner.samples - self._samples)
        self._samples, self._unseen = state.learner.samples, games
        self._last_games = games if games.positions else self._last_games
        self._report(events.Progressed(state.progress.counters, state.progress.budget_spent))
        self._warn_of_waste(is_last=False)

    def stepped(self, steps: Sequence[Step]) -> None:
        if steps:
            self.note(f"Now {', '.join(f'{step.key}={step.value}' for step in steps)}.")

    def is_measure_due(self) -> bool:
        seconds = self._state.progress.counters.seconds
        return self._meter.age >= np.clip(seconds / 50, *_METRICS_SECONDS)

    def measure(self, selfplay: SelfPlay) -> None:
        self._report(self._figures(selfplay, with_rates=True))

    def examined(self, scalars: dict[str, float]) -> None:
        """They join the next line of metrics."""
        self._meter.extras |= scalars
        if (seconds := self._state.progress.counters.seconds) >= self._pictures_due:
            self._pictures_due = seconds * 1.5
            self.illustrate()

    def last_figures(self, selfplay: SelfPlay) -> events.Measured:
        """The last round was cut short, which would skew the rates of a brief stretch."""
        return self._figures(selfplay, with_rates=not self._has_measured)

    def finished(self, figures: events.Measured, match: Match | None) -> None:
        self._warn_of_waste(is_last=True)
        if held_out := self._held_out(_LAST_HELD_OUT_BATCHES):
            figures.scalars.update(held_out)
            policy, value = held_out["unseen/policy_loss"], held_out["unseen/value_loss"]
            self.note(f"On the games held out: policy loss {policy:.3f}, value loss {value:.3f}.")
        if match:
            figures.scalars["strength/final_score"] = match.score
        self._report(figures)

    def illustrate(self) -> None:
        state, games = self._state, self._last_games
        if games is None:
            return
        board = Board(games.size, self._state.config.game, swap=False)
        bot = state.examiner.bot(state.bot(), 1)
        bot.style = Style(sharpness=1)  # The network's own policy.
        opening = bot.analyse(board)
        for move in games.moves[len(games.moves) - games.lengths[-1] :]:
            board.step(board.game.move_names[move])
        self._report(events.Illustrated(state.progress.counters, opening, board))

    def _warn_of_waste(self, *, is_last: bool) -> None:
        """Once each."""
        progress, replay = self._state.progress, self._state.replay
        is_late = (progress.budget_spent or 0) > 0.25 or progress.counters.seconds > 600
        is_idle = (is_late or is_last) and progress.games and not self._state.learner.steps
        is_wasteful = replay.dropped_untrained > max(replay.dropped / 2, len(replay))
        if is_idle and "idle" not in self._warned:
            self._warned.add("idle")
            self.note(
                f"No training step has been taken: the replay has {len(replay):,} positions. "
                "Lower replay.min_positions, search.visits or selfplay.batch, or raise the budget."
            )
        if is_wasteful and "waste" not in self._warned:
            self._warned.add("waste")
            self.note(
                "Most positions leave the window before they are trained on. Raise replay.reuse "
                "or replay.min_positions, or lower selfplay.round_batches."
            )

    def _held_out(self, batches: int) -> dict[str, float]:
        replay, learner = self._state.replay, self._state.learner
        if not isinstance(replay, Dataset):
            return {}
        each = [
            learner.assess(learner.upload(b)) for b in replay.held_out(batches, _UNSEEN_SAMPLES)
        ]
        return {f"unseen/{key}": sum(one[key] for one in each) / len(each) for key in each[0]}

    def _figures(self, selfplay: SelfPlay, *, with_rates: bool) -> events.Measured:
        state, learner = self._state, self._state.learner
        scalars = self._meter.scalars() | {f"loss/{k}": v for k, v in learner.take_losses().items()}
        scalars |= {"replay/positions": len(state.replay), "games/size": state.boards.reached.size}
        scalars |= selfplay.take_figures() | (self._meter.rates() if with_rates else {})
        if dropped := state.replay.dropped:
            scalars["replay/untrained_share"] = state.replay.dropped_untrained / dropped
        scalars["learner/rate"] = learner.optimizer.param_groups[0]["lr"]
        if (games := self._unseen) and (  # The learner has yet to draw from the last round.
            batch := state.replay.newest(games.size, games.positions, _UNSEEN_SAMPLES, self._random)
        ):
            scalars |= {f"unseen/{k}": v for k, v in learner.assess(learner.upload(batch)).items()}
        if held_out := self._held_out(_HELD_OUT_BATCHES):
            scalars = {k: v for k, v in scalars.items() if k not in _OF_SELFPLAY} | held_out
        self._meter, self._has_measured = Meter(), True
        return events.Measured(state.progress.counters, scalars)
