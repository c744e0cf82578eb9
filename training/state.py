"""All that a run has learned and counted, and its way to and from a checkpoint."""

from functools import cached_property

import numpy as np
import torch

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile

from .config import TrainConfig
from .examiner import Examiner
from .learning.learner import Learner
from .network.export import Exporter, restore
from .network.inheritance import inherit_weights
from .network.lineage import Lineage
from .network.plugins import build_network
from .progress import Progress
from .replay.games import Games, no_games
from .replay.window import Replay
from .selfplay.boards import Boards
from .sizing import Sizing
from .storage.checkpoints import Checkpoint
from .storage.run import Run


class TrainingState:
    def __init__(self, config: TrainConfig, sizing: Sizing) -> None:
        self._config = config
        game = load_game(config.game, config.size)
        torch.manual_seed(config.seed)
        network = build_network(config.model, game, game.plane_count(config.features))
        self.learner = Learner(network, config, sizing.device)
        self.replay = Replay(config.game, config.features, config.replay)
        self.boards = Boards(config)
        self.progress = Progress(config, self.learner)
        self.examiner = Examiner(config, sizing.device, sizing.threads)
        self.random = np.random.default_rng(config.seed)
        self._lineage = Lineage()

    @cached_property
    def exporter(self) -> Exporter:
        game = self.boards.reached
        return Exporter(self.learner.average, game, game.plane_count(self._config.features))

    def add(self, games: Games) -> None:
        self.replay.add(games)
        self.progress.games += len(games.lengths)
        self._lineage.note_size(games.size)

    def bot(self) -> BotFile:
        info = self._lineage.info(self._config, self.boards.reached.size, self.progress.counters)
        return BotFile.create(self.exporter.graph(self.learner.average), info)

    def inherit(self, bot: BotFile) -> None:
        """Take a bot's weights, and go on with the window that suits its age."""
        inherit_weights(self.learner.network, bot, load_game(self._config.game))
        self.learner.average.load_state_dict(self.learner.network.state_dict())
        self._lineage = Lineage(bot.info.sizes, self._lineage.inherited | bot.info.compute)
        self.replay.added = int(self._lineage.inherited["samples"] / self._config.replay.reuse)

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
            "random": self.random.bit_generator.state,
            "torch_random": torch.get_rng_state(),
        }
        game, by_size = self.boards.reached, self.boards.unfinished | {in_play.size: in_play}
        return Checkpoint(self.bot(), saved, by_size.get(game.size, no_games(game)))

    def restore(self, checkpoint: Checkpoint, run: Run) -> None:
        saved = checkpoint.state
        restore(self.learner.average, checkpoint.bot.model)
        self.learner.load_state_dict(saved["learner"])
        self.replay.restore(run.stored_games(checkpoint), saved["positions"], saved["owed"])
        self.boards.restore(checkpoint.unfinished)
        self.progress.earlier_seconds, self.progress.games = saved["seconds"], saved["games"]
        anchor = run.bot_of(saved["examiner"]["anchor"]) or checkpoint.bot
        self.examiner.load_state_dict(saved["examiner"], anchor)
        self.random.bit_generator.state = saved["random"]
        torch.set_rng_state(saved["torch_random"])
        self._lineage = Lineage(checkpoint.bot.info.sizes, saved["inherited"])
