"""All that a run has learned and counted, and its way to and from a checkpoint."""

import time
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gonnect.errors import BadInput
from gonnect.games import Game, load_game
from gonnect.players.bot_file import BotFile, BotInfo
from gonnect.players.locate import BOT, CHECKPOINTS, checkpoints, locate_bot
from gonnect.training.checkpoints import Checkpoint
from gonnect.training.config import TrainConfig
from gonnect.training.devices import choose_device
from gonnect.training.events import Counters
from gonnect.training.examiner import Examiner
from gonnect.training.export import Exporter, restore
from gonnect.training.games import Games, no_games
from gonnect.training.inheritance import inherit_weights
from gonnect.training.learner import Learner
from gonnect.training.plugins import build_network
from gonnect.training.replay import Replay
from gonnect.training.run import Run
from gonnect.training.sizing import check_memory, size_run


class TrainingState:
    """Making one checks the settings against the machine, and writes nothing."""

    def __init__(self, config: TrainConfig, run: Run) -> None:
        self.config, self.run = config, run
        self.device = choose_device(config.device)
        self.sizing = size_run(config, self.device)
        self.random = np.random.default_rng(config.seed)
        self.replay = Replay(config.game, config.features, config.replay)
        self.examiner = Examiner(config, self.device, self.sizing.threads)
        self.games = 0
        self.owed = 0.0
        """Samples that the learner has yet to train on, to hold `replay.reuse`."""
        self.unfinished: dict[int, Games] = {}
        """By size, the games for self-play to take up when it next comes to that board."""
        self.has_checkpoint = False
        self._sizes: list[int] = []
        self._reached = 0
        self._inherited: dict[str, Any] = asdict(Counters())
        self._earlier_seconds = 0.0
        self._clock: Callable[[], float] = lambda: 0.0

        game = load_game(config.game, config.size)
        self._planes = game.plane_names(config.features)
        check_memory(config, self.sizing, self.device)
        torch.manual_seed(config.seed)
        network = build_network(config.model, game, len(self._planes))
        self.learner = Learner(network, config, self.device)
        if config.init and not checkpoints(run.path):
            self._inherit(BotFile.read(locate_bot(config.init)))

    @property
    def game(self) -> Game:
        """On the board that the curriculum has reached. A longer budget does not take it back."""
        due = self.config.size_at(self.learner.samples, self.budget_spent or 0)
        self._reached = max(self._reached, due)
        return load_game(self.config.game, self._reached)

    @property
    def game_to_play(self) -> Game:
        """`game`, or a smaller board while one is rehearsed."""
        size = self.config.rehearsal.size_at(self.learner.samples, self.game.size)
        return load_game(self.config.game, size)

    @cached_property
    def exporter(self) -> Exporter:
        return Exporter(self.learner.average, self.game, len(self._planes))

    @property
    def counters(self) -> Counters:
        seconds = self._earlier_seconds + self._clock()
        return Counters(seconds, self.games, self.learner.samples, self.learner.steps)

    @property
    def budget_spent(self) -> float | None:
        """The share of `minutes` or of `samples`, whichever is further on."""
        now, minutes = self.counters, self.config.minutes
        budgets = (now.seconds / 60, minutes), (now.samples, self.config.samples)
        return max((used / b if b else 1.0 for used, b in budgets if b is not None), default=None)

    @property
    def is_spent(self) -> bool:
        return (self.budget_spent or 0) >= 1

    @property
    def owes_a_step(self) -> bool:
        is_filled = len(self.replay) >= self.config.replay.min_positions
        return is_filled and self.owed >= self.config.learner.batch

    def start_clock(self) -> None:
        started = time.monotonic()
        self._clock = lambda: time.monotonic() - started

    def add(self, games: Games) -> None:
        self.replay.add(games)
        self.run.add(games)
        self.games += len(games.lengths)
        self.owed += self.config.replay.reuse * games.positions
        self._note_size(games.size)

    def bot(self) -> BotFile:
        compute = {key: self._inherited[key] + n for key, n in asdict(self.counters).items()}
        self._note_size(self.game.size)
        info = BotInfo(
            self.config.game, self._planes, dict(self.config.model), self._sizes, compute
        )
        return BotFile.create(self.exporter.graph(self.learner.average), info)

    def save(self, unfinished: Games) -> Path:
        self.learner.check_finite()
        state = {
            "learner": self.learner.state_dict(),
            "examiner": self.examiner.state_dict(),
            "seconds": self.counters.seconds,
            "games": self.games,
            "owed": self.owed,
            "positions": self.replay.added,
            "inherited": self._inherited,
            "random": self.random.bit_generator.state,
            "torch_random": torch.get_rng_state(),
        }
        game, by_size = self.game, self.unfinished | {unfinished.size: unfinished}
        checkpoint = Checkpoint(self.bot(), state, by_size.get(game.size, no_games(game)))
        folder = self.run.save(checkpoint, self.learner.samples, len(self.replay))
        self.run.thin(self.config.checkpoint.keep, self.examiner.anchor_name)
        self.has_checkpoint = True
        return folder

    def restore(self) -> None:
        """Go on from the run's newest sound checkpoint, if it has one."""
        self.run.clear_partial_files()
        checkpoint = self.run.newest_checkpoint()
        if checkpoint is None:
            return
        state = checkpoint.state
        restore(self.learner.average, checkpoint.bot.model)
        self.learner.load_state_dict(state["learner"])
        self._earlier_seconds = state["seconds"]
        self.games, self.owed = state["games"], state["owed"]
        self._sizes, self._inherited = checkpoint.bot.info.sizes, state["inherited"]
        self.random.bit_generator.state = state["random"]
        torch.set_rng_state(state["torch_random"])
        self.replay.restore(self.run.stored_games(checkpoint), state["positions"])
        self.examiner.load_state_dict(
            state["examiner"], self._anchor(state["examiner"]) or checkpoint.bot
        )
        self._reached = checkpoint.unfinished.size
        self.unfinished, self.has_checkpoint = {self._reached: checkpoint.unfinished}, True

    def _note_size(self, size: int) -> None:
        self._sizes = [*(other for other in self._sizes if other != size), size]

    def _anchor(self, state: dict[str, Any]) -> BotFile | None:
        try:
            return BotFile.read(self.run.path / CHECKPOINTS / str(state["anchor"]) / BOT)
        except BadInput:
            return None

    def _inherit(self, bot: BotFile) -> None:
        """Take a bot's weights, and go on with the window that suits its age."""
        inherit_weights(self.learner.network, bot, load_game(self.config.game))
        self.learner.average.load_state_dict(self.learner.network.state_dict())
        self._sizes, self._inherited = bot.info.sizes, self._inherited | bot.info.compute
        self.replay.added = int(self._inherited["samples"] / self.config.replay.reuse)
