"""Batches from the games of `data=`. Those held out choose the bot, and end the run."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from torch import nn

from gonnect.games import load_game

from ..events import Counters
from ..learning.learner import Learner
from ..replay.dataset import Dataset
from ..replay.games import Games, no_games
from ..replay.samples import Batch
from ..stage import Stage
from .source import Surroundings

_ROUND_STEPS = 32
_HELD_OUT_SAMPLES, _LAST_HELD_OUT_SAMPLES = 512, 4096
_CHECKED_SAMPLES, _CHECKS_EVERY = 2048, 1.1  # Times the samples of the check before.
_PATIENCE = 4  # Passes over the games, at least, with no better check.


class _Best(NamedTuple):
    loss: float
    samples: int
    weights: nn.Module


class DataSource:
    is_idle = True

    def __init__(
        self, stage: Stage, around: Surroundings, taught: Dataset, held_out: Dataset
    ) -> None:
        self._stage, self._around = stage, around
        self._taught, self._held_out = (
            Dataset(stage.game, stage.features, stage.replay, games) for games in (taught, held_out)
        )
        self.board, self.name = load_game(stage.game, stage.size), f"the games of {stage.data}"
        self.is_exhausted, self._checked_at = False, 0

    def under(self, stage: Stage) -> Self:
        return type(self)(stage, self._around, self._taught, self._held_out)

    def warm_up(self) -> None:
        self._taught.sample(1, np.random.default_rng(0))

    def start(self, learner: Learner, now: Counters) -> None:
        self._best = self._check(learner)

    def weights(self, learner: Learner) -> nn.Module:
        return self._best.weights

    def start_round(self, learner: Learner) -> int:
        return _ROUND_STEPS

    def draw(self) -> Batch[np.ndarray]:
        return self._taught.sample(self._stage.learner.batch, self._around.random)

    def finish_round(self, learner: Learner, now: Callable[[], Counters]) -> None:
        if learner.samples < _CHECKS_EVERY * self._checked_at and not self._around.must_stop():
            return
        self._best = best = min(self._check(learner), self._best, key=lambda one: one.loss)
        if learner.samples > best.samples + max(best.samples / 2, _PATIENCE * len(self._taught)):
            self.is_exhausted = True
            for network in learner.network, learner.average:
                network.load_state_dict(best.weights.state_dict())
            self._around.note(
                f"The games held out were fitted best after {best.samples:,} samples, so the run "
                "ends with that network. More games would help, and more training would not."
            )

    def figures(self, learner: Learner, *, is_last: bool) -> dict[str, float]:
        samples = _LAST_HELD_OUT_SAMPLES if is_last else _HELD_OUT_SAMPLES
        network = self._best.weights if is_last else learner.average
        figures = learner.assess(self._held_out.fixed_batches(samples), network)
        if is_last:
            policy, value = figures["unseen/policy_loss"], figures["unseen/value_loss"]
            self._around.note(
                f"On the games held out: policy loss {policy:.3f}, value loss {value:.3f}."
            )
        return figures | {"replay/positions": len(self._taught)}

    def warnings(self, learner: Learner, *, is_late: bool) -> dict[str, str]:
        return {}

    def state_dict(self) -> tuple[dict[str, Any], Games]:
        """Its games come from their source at every start."""
        return {"owed": 0.0, "positions": 0, "window": 0}, no_games(self.board)

    def restore(self, state: dict[str, Any], shards: Iterable[Games], unfinished: Games) -> None:
        pass

    def close(self) -> None:
        pass

    def _check(self, learner: Learner) -> _Best:
        self._checked_at = learner.samples
        figures = learner.assess(self._held_out.fixed_batches(_CHECKED_SAMPLES), learner.average)
        value_loss = self._stage.learner.value_weight * figures["unseen/value_loss"]
        loss = figures["unseen/policy_loss"] + value_loss
        return _Best(loss, learner.samples, copy.deepcopy(learner.average))
