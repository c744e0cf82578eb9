"""Batches from a window of the newest games, which the learner's own weights play."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from torch import nn

from gonnect.games import Game, load_game
from gonnect.inference.calibration import POSITIONS, Calibration

from ..events import Counters
from ..learning.learner import Learner
from ..network.backends import selfplay_backends
from ..network.devices import use_threads
from ..replay.games import Games, no_games
from ..replay.samples import Batch
from ..replay.window import Replay
from ..selfplay.local import LocalSelfPlay, SelfPlay
from ..selfplay.warm_up import warm_up
from ..sizing import size_run
from ..stage import Stage
from .source import Played, Surroundings

_UNSEEN_SAMPLES = 256

Books = Mapping[str | None, list[np.ndarray]]
"""The openings of each path that `selfplay.openings` will name."""


class SelfPlaySource:
    """The learner owes `replay.reuse` samples for each position, so the faster side waits."""

    is_exhausted = False

    def __init__(
        self,
        stage: Stage,
        around: Surroundings,
        books: Books,
        earlier: "SelfPlaySource | None" = None,
    ) -> None:
        self._stage, self._around, self._books = stage, around, books
        games = earlier.replay if earlier else None
        self.replay: Replay = Replay(stage.game, stage.features, stage.replay, games)
        self.board: Game = earlier.board if earlier else load_game(stage.game, stage.size_at(0, 0))
        self.unfinished: dict[int, Games] = earlier.unfinished if earlier else {}
        """By size, the games for self-play to take up when it next comes to that board."""
        self._actors: SelfPlay | None = None
        self._size = self.board.size  # The board's, or a smaller one while it is rehearsed.
        self._paid_up_to = 0
        self._newest: Games | None = None
        self._random = np.random.default_rng(0)  # For figures, which are drawn by the clock.

    @property
    def actors(self) -> SelfPlay:
        assert self._actors
        return self._actors

    @property
    def name(self) -> str:
        return f"{self._stage.search.root} search in {self.actors.backend_name}"

    @property
    def is_idle(self) -> bool:
        return self.actors.is_idle

    def weights(self, learner: Learner) -> nn.Module:
        return learner.average

    def under(self, stage: Stage) -> Self:
        self._put_games_aside()
        return type(self)(stage, self._around, self._books, self)

    def warm_up(self) -> None:
        warm_up(self._stage)

    def start(self, learner: Learner, now: Counters) -> None:
        self._paid_up_to = learner.samples
        self._choose_board(now)
        self._start_actors(learner)

    def start_round(self, learner: Learner) -> int:
        if self.actors.game.size != self._size:
            self._put_games_aside()
            self._start_actors(learner)
        self.actors.start_round()
        batch = self._stage.learner.batch
        return int(self.replay.owed // batch) if self.replay.owes(batch) else 0

    def draw(self) -> Batch[np.ndarray]:
        return self.replay.sample(self._stage.learner.batch, self._around.random)

    def finish_round(self, learner: Learner, now: Callable[[], Counters]) -> Played:
        started = time.perf_counter()
        if learner.samples > self._paid_up_to:
            self.replay.owed -= learner.samples - self._paid_up_to
            self._paid_up_to = learner.samples
            self._publish(learner)
        publishing = time.perf_counter() - started
        self._newest, effort = self.actors.finish_round()
        effort.publishing_seconds = publishing
        self.replay.add(self._newest)
        self._choose_board(now())
        return Played(self._newest, effort)

    def figures(self, learner: Learner, *, is_last: bool) -> dict[str, float]:
        replay, games = self.replay, self._newest
        figures = self.actors.take_figures() | {"replay/positions": len(replay)}
        if replay.dropped:
            figures["replay/untrained_share"] = replay.dropped_untrained / replay.dropped
        if games and games.size == self.board.size:  # The learner has yet to draw from these.
            batch = replay.newest(games.size, games.positions, _UNSEEN_SAMPLES, self._random)
            figures |= learner.assess([batch] if batch else [], learner.average)
        return figures

    def warnings(self, learner: Learner, *, is_late: bool) -> dict[str, str]:
        replay, found = self.replay, {}
        if is_late and replay.added and not learner.steps:
            found["idle"] = (
                f"No training step has been taken: the replay has {len(replay):,} positions. "
                "Lower replay.min_positions, search.visits or selfplay.batch, or raise the budget."
            )
        if replay.dropped_untrained > max(replay.dropped / 2, len(replay)):
            found["waste"] = (
                "Most positions leave the window before they are trained on. Raise replay.reuse "
                "or replay.min_positions, or lower selfplay.round_batches."
            )
        return found

    def state_dict(self) -> tuple[dict[str, Any], Games]:
        games = self.unfinished.get(self.board.size, no_games(self.board))
        if self._actors and self._actors.game.size == self.board.size:
            games = self._actors.unfinished()
        replay = self.replay
        return {"owed": replay.owed, "positions": replay.added, "window": len(replay)}, games

    def restore(self, state: dict[str, Any], shards: Iterable[Games], unfinished: Games) -> None:
        self.replay.restore(shards, state["positions"], state["owed"])
        self.board = load_game(self._stage.game, unfinished.size)
        self.unfinished = {unfinished.size: unfinished} if len(unfinished.lengths) else {}

    def close(self) -> None:
        if self._actors:
            self._actors.close()

    def _choose_board(self, now: Counters) -> None:
        """The curriculum leaves a board once its games have ended, and never goes back to it."""
        stage, actors = self._stage, self._actors
        due = stage.size_at(now.samples, stage.budget_spent(now.seconds, now.samples) or 0)
        if due > self.board.size:
            is_in_play = actors and actors.game.size == self.board.size
            if actors and is_in_play and not actors.wind_down():
                return
            if is_in_play or self.board.size not in self.unfinished:
                self.board = load_game(stage.game, due)
        self._size = stage.rehearsal.size_at(now.samples, self.board.size)

    def _put_games_aside(self) -> None:
        if self._actors:
            if len((games := self._actors.unfinished()).lengths):
                self.unfinished[games.size] = games
            self._actors.close()
            self._actors = None

    def _start_actors(self, learner: Learner) -> None:
        stage, (machine, random, must_stop, note) = self._stage, self._around
        sizing = size_run(stage, machine, self._size)
        game, seed = (
            load_game(stage.game, self._size),
            np.random.SeedSequence(random.integers(2**63)),
        )
        book = self._books.get(stage.selfplay.openings, []) if game.size == stage.size else []
        if stage.cluster.kind == "local":
            backends = selfplay_backends(stage.selfplay, sizing.device, learner.exporter)
            self._actors = LocalSelfPlay(game, stage, sizing, backends, seed, must_stop, book)
        else:
            from ..selfplay.cluster.selfplay import ClusterSelfPlay

            self._actors = ClusterSelfPlay(game, stage, seed, must_stop, note, book)
        use_threads(1)  # Back ends are timed as an actor runs them.
        self._publish(learner)
        if games := self.unfinished.pop(game.size, None):
            self._actors.take_up(games)

    def _publish(self, learner: Learner) -> None:
        game, replay = self.actors.game, self.replay
        if recent := replay.newest(game.size, len(replay), POSITIONS, self._around.random):
            calibration = Calibration(recent.planes, recent.legal)
        else:
            calibration = Calibration.random(game, self._stage.features)
        self.actors.publish(learner.average, calibration, learner.samples)
