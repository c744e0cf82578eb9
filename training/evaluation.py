"""Evaluation matches during training, within their share of the time, and the closing match."""

import math
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

import numpy as np

from gonnect.errors import BadInput, UnknownBoard
from gonnect.evaluation.matches.match import Match, play_match
from gonnect.evaluation.progress.curve import BASELINE, BUILTIN, UNKNOWN, Curve
from gonnect.evaluation.progress.tracker import Tracker
from gonnect.games import load_game
from gonnect.games.registry import DEFAULT_GAME
from gonnect.inference.bot_file import BotFile
from gonnect.players import Budget, Player, load_player
from gonnect.players.bot import Bot
from gonnect.players.locate import has_shipped_bot
from gonnect.players.specs import load_bot
from gonnect.runs import Run

from ..models.abilities import abilities_in
from .machine import Machine
from .network.backends import CudaEvaluators
from .stage import Stage

_BEFORE_THE_END = 2 / 3  # Of the time for evaluation. The rest is kept for the last checkpoint.
_LEAST_GAMES = 4
_LAST_GAMES, _LAST_GAMES_IN_DOUBT = 3, 9  # Times `evaluation.games`, however long they take.
_REACH = 95  # Elo either way, within which a run's last figure should be known.

OnGame = Callable[[], None]


class Evaluation:
    """Always on the run's own board, even during a curriculum, so that the curve has one scale."""

    def __init__(self, stage: Stage, machine: Machine, stop: threading.Event) -> None:
        self._config, self._threads, self._stop = stage.evaluation, machine.threads, stop
        self._game = load_game(stage.game, stage.size)
        is_cuda = machine.device.type == "cuda"
        on_device = partial(CudaEvaluators, device=machine.device) if is_cuda else None
        self._network = on_device if abilities_in(stage.model).settings_of else None
        self._yardsticks = {BASELINE: self._baseline(self._config.baseline)}
        self._final_baseline = self._baseline(self._config.final_baseline)
        if self.is_on and has_shipped_bot(stage.game):
            name = BUILTIN if stage.game == DEFAULT_GAME else f"{BUILTIN}:{stage.game}"
            shipped = load_bot(f"{name}@{self._config.visits}", network=on_device)
            self._yardsticks |= {} if shipped.caveat(self._game) else {BUILTIN: shipped}
        self._seed = stage.seed
        self._began = self._spent = self._wanted = 0.0
        self._pace = math.inf  # Seconds a game.

    @property
    def is_on(self) -> bool:
        return self._config.time_share > 0

    def bot(self, file: BotFile, visits: int) -> Bot:
        evaluators = self._network(file) if self._network else None
        return Bot("the bot", file, Budget(visits), evaluators=evaluators)

    def start(self, file: BotFile, run_seconds: float) -> None:
        """Compile and load what matches need, which would otherwise use up the time for many."""
        self._began = run_seconds
        if self.is_on:
            smallest = load_game(self._game.name, self._game.sizes[0])
            play_match(self.bot(file, 2), load_player("rave@1"), smallest, 1, threads=1)
            for player in self._yardsticks.values():
                player.check(self._game)

    def is_due(self, run_seconds: float) -> bool:
        return self._allowance(run_seconds, _BEFORE_THE_END) > max(self._wanted, 1.0)

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Time spent inside counts against the share that evaluation may take."""
        started = time.perf_counter()
        yield
        self._spent += time.perf_counter() - started

    def evaluate(
        self, run: Run, run_seconds: float, *, is_last: bool = False, on_game: OnGame = lambda: None
    ) -> Curve:
        """Rate the run's newest checkpoint."""
        config, spent = self._config, self._spent
        present = [int(folder.name) for folder in run.checkpoints()]
        random = np.random.default_rng([self._seed, present[-1]])
        end = time.monotonic() + self._allowance(run_seconds, 1 if is_last else _BEFORE_THE_END)

        @lru_cache(8)
        def load(samples: int) -> Player | None:
            try:
                return load_bot(f"{run.checkpoint(samples)}@{config.visits}", network=self._network)
            except BadInput:
                return None

        def play(a: Player, b: Player, games: int) -> list[float]:
            return self._match(a, b, games, int(random.integers(2**63)), on_game).played_out

        def least() -> int:
            curve, elo = tracker.curve, tracker.curve.elo(tracker.curve.yardstick)
            is_in_doubt = (curve.gain and curve.verdict == UNKNOWN) or (elo and elo.reach > _REACH)
            return config.games * (_LAST_GAMES_IN_DOUBT if is_in_doubt else _LAST_GAMES)

        with self.charged(), warnings.catch_warnings(action="ignore", category=UnknownBoard):
            tracker = Tracker(run, self._game, config.visits, self._yardsticks, load, play)
            matches = self._matches(end, least if is_last else lambda: 1)
            tracker.evaluate(present, matches, is_last=is_last)
        # A first few games overstate the pace, so the wait for more only doubles.
        self._wanted = min(self._pace * config.games, 2 * (self._spent - spent))
        return tracker.curve

    def final_match(self, file: BotFile, on_game: OnGame) -> Match | None:
        config = self._config
        if not config.final_games:
            return None
        bot = self.bot(file, config.final_visits)
        match = self._match(bot, self._final_baseline, config.final_games, None, on_game)
        return match if len(match.games) == config.final_games else None

    def _match(self, a: Player, b: Player, games: int, seed: int | None, on_game: OnGame) -> Match:
        play = partial(play_match, seed=seed, threads=self._threads, stop=self._stop)
        return play(a, b, self._game, games, on_game=lambda _: on_game())

    def _matches(self, end: float, least: Callable[[], int]) -> Iterator[int]:
        """The games for each next match. None is cut short: that would waste its games."""
        usual, started, played = self._config.games / 3, time.monotonic(), 0
        while not self._stop.is_set():
            affordable = (end - time.monotonic()) / self._pace
            if affordable < _LEAST_GAMES and played >= least():
                return
            wanted = max(affordable / 3, min(usual, max(affordable, least() - played)))
            yield (games := int(np.clip(wanted, _LEAST_GAMES, 16 * usual)) // 2 * 2)
            played += games
            self._pace = max(time.monotonic() - started, 1e-3) / played

    def _allowance(self, run_seconds: float, part: float) -> float:
        return part * self._config.time_share * (run_seconds - self._began) - self._spent

    def _baseline(self, spec: str) -> Player:
        if spec.strip().lower().startswith("gtp:"):  # It is saved, and would be run again.
            raise BadInput("a baseline cannot be a gtp: command; use `gonnect match` for that")
        player = load_player(spec, game=self._game.name)
        if player.file:
            player.file.check(self._game, f"the baseline {spec}")
        return player
