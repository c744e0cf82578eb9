"""Strength during training: short matches against a baseline and earlier checkpoints."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from gonnect.errors import BadInput
from gonnect.evaluation.matches.match import Match, play_match
from gonnect.games import Game, load_game
from gonnect.inference.bot_file import BotFile
from gonnect.players import Budget, Player, load_player
from gonnect.players.bot import Bot

from ..models.abilities import abilities_in
from .network.backends import CudaEvaluators
from .stage import Stage

_STEP_UP_SCORE = 0.65


class Examiner:
    """Elo is chained: each exam is against an *anchor*, an earlier checkpoint with a known figure.

    The first anchor is the baseline, at 0. A checkpoint that beats the anchor clearly takes its
    place, so the opponent stays close enough to measure against.
    """

    def __init__(self, config: Stage, device: torch.device, threads: int) -> None:
        self._config, self._device, self._threads = config.evaluation, device, threads
        self._baseline = _baseline(config.evaluation.baseline, config)
        self._final_baseline = _baseline(config.evaluation.final_baseline, config)
        self._zero = f"{self._config.baseline} at {self._config.visits}"
        self._anchor: Player | None = None
        self.anchor_name: str | None = None
        self._anchor_elo = self._spent = self._last_cost = 0.0

    def bot(self, file: BotFile, visits: int) -> Bot:
        on_device = self._device.type == "cuda" and abilities_in(file.info.architecture).settings_of
        evaluators = CudaEvaluators(file, self._device) if on_device else None
        return Bot("the bot", file, Budget(visits), evaluators=evaluators)

    def warm_up(self, file: BotFile, game: Game) -> None:
        """Compile what an exam needs, which would otherwise use up the time for many."""
        if self._config.time_share > 0:
            smallest = load_game(game.name, game.sizes[0])
            play_match(self.bot(file, 2), self._baseline, smallest, 1, threads=1)

    def is_affordable(self, run_seconds: float) -> bool:
        return self._allowance(run_seconds) > max(1.5 * self._last_cost, 1.0)

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Time spent inside counts against the share that evaluation may take."""
        started = time.perf_counter()
        yield
        self._spent += time.perf_counter() - started

    def examine(
        self, name: str, file: BotFile, game: Game, run_seconds: float, stop: threading.Event
    ) -> dict[str, float]:
        """Play within the time that is allowed, and give nothing if that is not enough."""
        started, config = time.perf_counter(), self._config
        out_of_time = _Deadline(stop, 0.9 * self._allowance(run_seconds))
        bot = self.bot(file, config.visits)
        opponents = [self._baseline, *([self._anchor] if self._anchor else [])]
        matches = [
            play_match(bot, other, game, config.games, threads=self._threads, stop=out_of_time)
            for other in opponents
        ]
        self._last_cost = time.perf_counter() - started
        self._spent += self._last_cost
        if len(matches[-1].games) < config.games:
            self._last_cost *= 2
            return {}
        elo = self._anchor_elo + matches[-1].elo.elo
        if self._anchor is None or matches[-1].score >= _STEP_UP_SCORE:
            self._anchor, self.anchor_name, self._anchor_elo = bot, name, elo
        return {"strength/baseline_score": matches[0].score, "strength/elo": elo}

    def final_match(self, file: BotFile, game: Game, stop: threading.Event) -> Match | None:
        config = self._config
        if not config.final_games:
            return None
        bot = self.bot(file, config.final_visits)
        match = play_match(
            bot, self._final_baseline, game, config.final_games, threads=self._threads, stop=stop
        )
        return match if len(match.games) == config.final_games else None

    def state_dict(self) -> dict[str, Any]:
        chain = {"anchor": self.anchor_name, "elo": self._anchor_elo, "zero": self._zero}
        return chain | {"spent": self._spent}

    def load_state_dict(self, state: dict[str, Any], anchor: BotFile) -> None:
        """Under another baseline, or other visits, the chain starts anew."""
        self._spent = state["spent"]
        if state["anchor"] and state["zero"] in (None, self._zero):
            self.anchor_name, self._anchor_elo = state["anchor"], state["elo"]
            self._anchor = self.bot(anchor, self._config.visits)

    def _allowance(self, run_seconds: float) -> float:
        return self._config.time_share * run_seconds - self._spent


class _Deadline(threading.Event):
    """Set when another event is, or when its time is up."""

    def __init__(self, other: threading.Event, seconds: float) -> None:
        super().__init__()
        self._other, self._end = other, time.monotonic() + seconds

    def is_set(self) -> bool:
        return self._other.is_set() or time.monotonic() >= self._end


def _baseline(spec: str, config: Stage) -> Player:
    if spec.strip().lower().startswith("gtp:"):  # It is saved with the run, and would be run again.
        raise BadInput("a baseline cannot be a gtp: command; use `gonnect match` for that")
    player = load_player(spec, game=config.game)
    if isinstance(player, Bot):
        player.file.check(load_game(config.game, config.size), f"the baseline {spec}")
    return player
