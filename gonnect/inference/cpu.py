"""A bot's network on the CPU: in int8 on the boards where that is accurate enough."""

import threading
from collections.abc import Callable

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Game
from gonnect.inference.backends import Backend, BackendChoice, OnnxBackend
from gonnect.inference.bot_file import BotFile
from gonnect.inference.calibration import Calibration
from gonnect.inference.runtime import Session
from gonnect.search import Evaluator

EvaluatorFactory = Callable[[Game, int], Evaluator]
"""Makes an evaluator for a game and a batch size. Any thread may call it."""


class CpuEvaluators:
    """An `EvaluatorFactory`. Its back ends are not timed, so that a seed repeats a bot's moves."""

    def __init__(self, bot: BotFile, *, exact: bool = False) -> None:
        self._bot, self._names = bot, ["f32"] if exact else ["int8", "f32"]
        self._backends: dict[int, Backend[BotFile]] = {}
        self._lock = threading.Lock()

    def __call__(self, game: Game, batch: int) -> Evaluator:
        with self._lock:
            if game.size not in self._backends:
                offers = [OnnxBackend[BotFile](name, lambda bot: bot.model) for name in self._names]
                choice = BackendChoice(offers)
                self._backends[game.size] = choice.load(self._bot, self._calibration(game))
        return self._backends[game.size].evaluator((batch, len(self._bot.info.planes), *game.shape))

    def _calibration(self, game: Game) -> Calibration:
        plane_count = len(self._bot.info.planes)
        try:
            exact = Session(self._bot.model)
            logits, _ = exact(np.ones((1, plane_count, *game.shape), np.uint8))
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise BadInput(f"the bot is damaged or cannot play size {game.size}: {error}") from None
        if logits.shape != (1, game.move_count):
            raise BadInput(f"the bot's network does not fit size {game.size}")
        return Calibration.played_by(exact, game, plane_count)
