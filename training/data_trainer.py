"""The loop of `data=`: learn, save, examine, and play no games."""

import numpy as np
from torch import nn

from gonnect.games import Game
from gonnect.inference.calibration import Calibration

from .replay.games import Games, no_games
from .selfplay.actor import Effort
from .selfplay.local import SelfPlay
from .trainer import Trainer

_ROUND_STEPS = 32


class DataTrainer(Trainer):
    def _warm_up(self) -> None:
        self._state.replay.sample(1, np.random.default_rng(0))

    def _round(self) -> None:
        self._state.replay.owed = _ROUND_STEPS * self._state.config.learner.batch
        super()._round()

    def _publish(self) -> None:
        """Nobody plays with the weights."""

    def _new_selfplay(self) -> SelfPlay:
        return _NoSelfPlay(self._state.boards.reached)


class _NoSelfPlay:
    """A `SelfPlay` that gives no games, and leaves every core to the learner."""

    backend_name, is_idle = "", True

    def __init__(self, game: Game) -> None:
        self.game = game

    def publish(self, network: nn.Module, calibration: Calibration, version: int) -> None:
        pass

    def start_round(self) -> None:
        pass

    def finish_round(self) -> tuple[Games, Effort]:
        return no_games(self.game), Effort()

    def take_figures(self) -> dict[str, float]:
        return {}

    def unfinished(self) -> Games:
        return no_games(self.game)

    def take_up(self, games: Games) -> None:
        pass

    def close(self) -> None:
        pass
