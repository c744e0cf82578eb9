"""Batches from the games of `data=`, some of which are held out."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np

from gonnect.games import load_game

from ..events import Counters
from ..learning.learner import Learner
from ..replay.dataset import Dataset
from ..replay.games import Games, no_games
from ..replay.samples import Batch
from ..sizing import Sizing
from ..stage import Stage
from .source import Surroundings

_ROUND_STEPS = 32
_HELD_OUT_SAMPLES, _LAST_HELD_OUT_SAMPLES = 512, 4096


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

    def under(self, stage: Stage, sizing: Sizing) -> Self:
        return type(self)(stage, self._around, self._taught, self._held_out)

    def warm_up(self) -> None:
        self._taught.sample(1, np.random.default_rng(0))

    def start(self, learner: Learner, now: Counters) -> None:
        pass

    def start_round(self, learner: Learner) -> int:
        return _ROUND_STEPS

    def draw(self) -> Batch[np.ndarray]:
        return self._taught.sample(self._stage.learner.batch, self._around.random)

    def finish_round(self, learner: Learner, now: Callable[[], Counters]) -> None:
        pass

    def figures(self, learner: Learner, *, is_last: bool) -> dict[str, float]:
        samples = _LAST_HELD_OUT_SAMPLES if is_last else _HELD_OUT_SAMPLES
        figures = learner.assess(self._held_out.fixed_batches(samples))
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
