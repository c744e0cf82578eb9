"""A bot's network on the CPU: in int8 on the boards where that is accurate enough."""

import threading
from collections.abc import Callable

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Game, VectorEnv
from gonnect.players.bot_file import BotFile
from gonnect.players.quantize import quantize
from gonnect.players.runtime import OnnxEvaluator, Session
from gonnect.search import Evaluator

Network = Callable[[Game, int], Evaluator]
"""Makes an evaluator for a game and a batch size. Any thread may call it."""

_CALIBRATION_GAMES, _CALIBRATION_POSITIONS = 3, 128


class CpuNetwork:
    def __init__(self, bot: BotFile, *, exact: bool = False) -> None:
        self._bot, self._exact = bot, exact
        self._sessions: dict[int, Session] = {}
        self._lock = threading.Lock()

    def __call__(self, game: Game, batch: int) -> Evaluator:
        with self._lock:
            if game.size not in self._sessions:
                self._sessions[game.size] = self._open(game)
        shape = (batch, len(self._bot.info.planes), *game.shape)
        return OnnxEvaluator(self._sessions[game.size], shape)

    def _open(self, game: Game) -> Session:
        plane_count = len(self._bot.info.planes)
        try:
            exact = Session(self._bot.model)
            logits, _ = exact(np.ones((1, plane_count, *game.shape), np.uint8))
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise BadInput(f"the bot is damaged or cannot play size {game.size}: {error}") from None
        if logits.shape != (1, game.move_count):
            raise BadInput(f"the bot's network does not fit size {game.size}")
        if self._exact:
            return exact
        fast, drift = quantize(self._bot.model, *_own_positions(exact, game, plane_count))
        return fast if drift.acceptable else exact


def _own_positions(session: Session, game: Game, plane_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Planes and legal moves from a few games of the bare policy, always the same ones."""
    env, random = VectorEnv(_CALIBRATION_GAMES, game.size, game.name), np.random.default_rng(0)
    features = next(name for name, count in game.feature_sets.items() if count == plane_count)
    planes, legal = [], []
    for _ in range(max(48, game.point_count // 2)):
        planes.append(env.observe(features))
        legal.append(env.legal_mask())
        logits = np.nan_to_num(session(planes[-1])[0]) + random.gumbel(size=legal[-1].shape)
        env.step(np.where(legal[-1], logits, -np.inf).argmax(1))
    kept = random.permutation(len(planes) * len(env))[:_CALIBRATION_POSITIONS]
    return np.concatenate(planes)[kept], np.concatenate(legal)[kept]
