"""All that a run has learned and counted, and its way to and from a checkpoint."""

from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile

from .config import TrainConfig
from .examiner import Examiner
from .learning.learner import Learner
from .network.export import Exporter, restore
from .network.inheritance import inherit_weights
from .network.lineage import Lineage, features_of
from .network.plugins import TARGET
from .network.shape import network_of
from .plan.schedule import Schedule, Step
from .plan.start import cost_of
from .progress import Progress
from .replay.dataset import Dataset
from .replay.games import Games, no_games
from .replay.window import Replay
from .selfplay.boards import Boards
from .sizing import Sizing
from .storage.checkpoints import Checkpoint
from .storage.writer import RunWriter


class TrainingState:
    def __init__(self, config: TrainConfig, sizing: Sizing) -> None:
        self.config, self._device = config, sizing.device
        """The settings in force, which follow the schedule."""
        self.schedule = Schedule(config)
        torch.manual_seed(config.seed)
        self.learner = self._new_learner(config)
        self.replay = (Dataset if config.data else Replay)(
            config.game, config.features, config.replay
        )
        self.boards = Boards(config)
        self.progress = Progress(config, self.learner)
        self.examiner = Examiner(config, sizing.device, sizing.threads)
        self.random = np.random.default_rng(config.seed)
        self._lineage = Lineage()

    @cached_property
    def exporter(self) -> Exporter:
        return Exporter(self.learner.average, self.boards.reached, self.replay.plane_count)

    def follow_schedule(self) -> list[Step]:
        """Take the steps that are due, and return them."""
        if steps := self.schedule.advance(self.learner.samples, self.progress.budget_spent):
            self._adopt(self.schedule.in_force(), "the schedule's earlier network")
        return steps

    def add(self, games: Games) -> None:
        self.replay.add(games)
        self.progress.games += len(games.lengths)
        self._lineage.note_size(games.size)

    def bot(self) -> BotFile:
        size, counters = self.boards.reached.size, self.progress.counters
        info = self._lineage.info(self.config, size, counters, self.learner.work)
        return BotFile.create(self.exporter.graph(self.learner.average), info)

    def inherit(self, bot: BotFile) -> None:
        """Take a bot's weights, and go on with the window that suits its age."""
        inherit_weights(self.learner.network, bot)
        self.learner.average.load_state_dict(self.learner.network.state_dict())
        self._lineage = Lineage(bot.info.sizes, cost_of(bot))
        self.replay.added = int(self._lineage.inherited["samples"] / self.config.replay.reuse)

    def checkpoint(self, in_play: Games) -> Checkpoint:
        self.learner.check_finite()
        saved = {
            "learner": self.learner.state_dict(),
            "examiner": self.examiner.state_dict(),
            "seconds": self.progress.counters.seconds,
            "games": self.progress.games,
            "owed": self.replay.owed,
            "positions": self.replay.added,
            "inherited": self._lineage.inherited,
            "steps_taken": sorted(self.schedule.taken),
            "is_symmetric": self.config.learner.symmetry,
            "random": self.random.bit_generator.state,
            "torch_random": torch.get_rng_state(),
        }
        game, by_size = self.boards.reached, self.boards.unfinished | {in_play.size: in_play}
        return Checkpoint(self.bot(), saved, by_size.get(game.size, no_games(game)))

    def restore(self, checkpoint: Checkpoint, run: RunWriter) -> None:
        saved = checkpoint.state
        self.restore_learner(checkpoint, run.path)
        self.replay.restore(run.stored_games(checkpoint), saved["positions"], saved["owed"])
        self.boards.restore(checkpoint.unfinished)
        self.progress.earlier_seconds, self.progress.games = saved["seconds"], saved["games"]
        anchor = run.bot_of(saved["examiner"]["anchor"]) or checkpoint.bot
        self.examiner.load_state_dict(saved["examiner"], anchor)
        self.random.bit_generator.state = saved["random"]
        torch.set_rng_state(saved["torch_random"])
        self._lineage = Lineage(checkpoint.bot.info.sizes, saved["inherited"])

    def restore_learner(self, checkpoint: Checkpoint, run: Path) -> None:
        """As it was saved, and then under the settings, which may have been edited or replanned."""
        self.schedule.taken = set(checkpoint.state["steps_taken"])
        config, bot, saved = self.schedule.in_force(), checkpoint.bot, checkpoint.state["learner"]
        name = f"the checkpoint in {run}"
        bot.check(load_game(config.game, config.size), name)
        if checkpoint.unfinished.size not in (*config.small_boards(), config.size):
            raise BadInput(
                f"{name} is on size {checkpoint.unfinished.size}, which the settings do not have; "
                "put size and curriculum back, or start a new run with init="
            )
        if bot.info.architecture.get(TARGET) != config.model.get(TARGET):
            raise BadInput(f"{name} has another kind of model than the settings; put it back")
        as_saved = {"model": bot.info.architecture, "features": features_of(bot)}
        as_saved["learner.symmetry"] = checkpoint.state["is_symmetric"]
        self.learner = self._new_learner(config.changed(as_saved))
        if not self.learner.has_optimizer_of(saved):
            raise BadInput(f"{name} has another kind of optimizer than the settings; put it back")
        restore(self.learner.average, bot.model)
        self.learner.load_state_dict(saved)
        self._adopt(config, name)

    def _adopt(self, config: TrainConfig, name: str) -> None:
        learner = self._new_learner(config)
        learner.take_over(self.learner, name)
        self.learner = self.progress.learner = learner
        self.config = self.boards.config = config
        self.replay.config = config.replay
        self.replay.plane_count = load_game(config.game).plane_count(config.features)
        vars(self).pop("exporter", None)

    def _new_learner(self, config: TrainConfig) -> Learner:
        return Learner(network_of(config), config, self._device)
