"""All that a run has learned and counted, and its way to and from a checkpoint."""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from gonnect.errors import BadInput
from gonnect.files.yaml_files import flattened
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile

from ..models.abilities import TARGET
from .clock import Clock
from .data.loading import load_data
from .data.openings import load_openings
from .evaluation import Evaluation
from .events import Counters
from .learning.learner import Learner
from .machine import Machine
from .network.export import restore
from .network.inheritance import inherit_weights
from .network.lineage import Lineage, cost_of, features_of
from .network.shape import network_of
from .plan.plan import Plan
from .replay.games import Games
from .sizing import size_run
from .sources.from_data import DataSource
from .sources.from_selfplay import SelfPlaySource
from .sources.source import Source, Surroundings
from .stage import Stage
from .storage.checkpoints import Checkpoint
from .storage.saved import savable
from .storage.writer import RunWriter


class TrainingState:
    """Making one reads every input of the run, and writes nothing."""

    def __init__(
        self,
        plan: Plan,
        machine: Machine,
        note: Callable[[str], None],
        start: Checkpoint | BotFile | None = None,
    ) -> None:
        self.plan, self.machine, stage = plan, machine, plan.stage
        self.sizing = size_run(stage, machine)
        self.stop = threading.Event()
        self.clock, self.games, self._lineage = Clock(), 0, Lineage()
        self.random = np.random.default_rng(stage.seed)
        torch.manual_seed(stage.seed)
        self.learner = self._new_learner(stage)
        if isinstance(start, Checkpoint):
            self.learner.take_over(self._learner_of(start), "the run's checkpoint")
        elif start:
            inherit_weights(self.learner.network, start)
            self.learner.average.load_state_dict(self.learner.network.state_dict())
            self._lineage = Lineage(start.info.sizes, cost_of(start))
        self.evaluation = Evaluation(stage, machine, self.stop)
        self.source = self._new_source(Surroundings(machine, self.random, self.must_stop, note))

    @property
    def stage(self) -> Stage:
        return self.plan.stage

    @property
    def counters(self) -> Counters:
        return Counters(self.clock.seconds, self.games, self.learner.samples, self.learner.steps)

    @property
    def budget_spent(self) -> float | None:
        return self.stage.budget_spent(self.clock.seconds, self.learner.samples)

    @property
    def is_spent(self) -> bool:
        return (self.budget_spent or 0) >= 1 or self.source.is_exhausted

    def must_stop(self) -> bool:
        return self.is_spent or self.stop.is_set()

    def enter(self, plan: Plan) -> None:
        """Build the learner and the source of that plan's stage from those of the last."""
        learner, sizing = self._new_learner(plan.stage), size_run(plan.stage, self.machine)
        learner.take_over(self.learner, "the schedule's earlier network")
        source = self.source.under(plan.stage)
        self.plan, self.sizing, self.learner, self.source = plan, sizing, learner, source

    def count(self, games: Games) -> None:
        self.games += len(games.lengths)
        self._lineage.note_size(games.size)

    def bot(self) -> BotFile:
        learner, size = self.learner, self.source.board.size
        info = self._lineage.info(self.stage, size, self.counters, learner.work)
        return BotFile.create(learner.exporter.graph(self.source.weights(learner)), info)

    def checkpoint(self) -> Checkpoint:
        self.learner.check_finite()
        saved, unfinished = self.source.state_dict()
        saved |= {
            "settings": savable(self.stage.flat()),
            "learner": self.learner.state_dict(),
            "seconds": self.clock.seconds,
            "games": self.games,
            "inherited": self._lineage.inherited,
            "is_symmetric": self.stage.learner.symmetry,
            "random": self.random.bit_generator.state,
            "torch_random": torch.get_rng_state(),
        }
        return Checkpoint(self.bot(), saved, unfinished)

    def restore(self, checkpoint: Checkpoint, writer: RunWriter) -> None:
        """All of the checkpoint that it was made from, beside the learner."""
        saved = checkpoint.state
        self.source.restore(saved, writer.stored_games(checkpoint), checkpoint.unfinished)
        self.clock, self.games = Clock(saved["seconds"]), saved["games"]
        self.random.bit_generator.state = saved["random"]
        torch.set_rng_state(saved["torch_random"])
        self._lineage = Lineage(checkpoint.bot.info.sizes, saved["inherited"])

    def _learner_of(self, checkpoint: Checkpoint) -> Learner:
        """As it was saved. The settings may have been edited since."""
        stage, bot, saved = self.stage, checkpoint.bot, checkpoint.state["learner"]
        name = "the run's checkpoint"
        bot.check(load_game(stage.game, stage.size), name)
        if checkpoint.unfinished.size not in (*stage.small_boards(), stage.size):
            raise BadInput(
                f"{name} is on size {checkpoint.unfinished.size}, which the settings do not have; "
                "put size and curriculum back, or start a new run with init="
            )
        if bot.info.architecture.get(TARGET) != stage.model.get(TARGET):
            raise BadInput(f"{name} has another kind of model than the settings; put it back")
        as_saved = {
            "features": features_of(bot),
            "learner.symmetry": checkpoint.state["is_symmetric"],
        }
        as_saved |= flattened(bot.info.architecture, "model.")
        learner = self._new_learner(replace(stage, model={}).changed(as_saved))
        if not learner.has_optimizer_of(saved):
            raise BadInput(f"{name} has another kind of optimizer than the settings; put it back")
        restore(learner.average, bot.model)
        learner.load_state_dict(saved)
        return learner

    def _new_learner(self, stage: Stage) -> Learner:
        return Learner(network_of(stage), stage, self.machine.device)

    def _new_source(self, around: Surroundings) -> Source:
        stage = self.stage
        if stage.data:
            return DataSource(stage, around, *load_data(stage, self.sizing, around.note))
        books = load_openings(self.plan.stages(), around.note)
        source = SelfPlaySource(stage, around, books)
        # The bot of init= goes on with the window that suits its age.
        source.replay.added = int(self._lineage.inherited.get("samples", 0) / stage.replay.reuse)
        return source
