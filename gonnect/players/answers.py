"""What a bot's network says of some boards, with no search."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Board, Game
from gonnect.games.batch import mark_legal, observations
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import PLAY_OUTPUTS, Session
from gonnect.players.player import snapshot

_BATCH = 32  # A larger one outgrows a core's cache.


class Answer(NamedTuple):
    """float32, for the player to move."""

    policy: np.ndarray
    """(boards, moves), as in `board.game.move_names`. A row sums to 1 over the legal steps."""
    value: np.ndarray
    """(boards,), in [-1, 1]."""
    ownership: np.ndarray | None
    """(boards, 2, points): whose stone will end on a point, and whose winning chain. 1 is own.

    None for a network without that head.
    """


class ExactNetwork:
    """In float32 on the CPU, whatever the bot searches with."""

    def __init__(self, bot: BotFile, meet: Callable[[Game], None]) -> None:
        self._bot, self._meet = bot, meet

    def evaluate(self, boards: Iterable[Board]) -> Answer:
        if isinstance(boards, Board | str) or not isinstance(boards, Iterable):
            raise BadInput(f"evaluate takes a list of boards, not a {type(boards).__name__}")
        boards = [*map(snapshot, boards)]
        if len({(board.game.name, board.size) for board in boards}) != 1:
            raise BadInput("evaluate takes one board or more, all of one game and size")
        game = boards[0].game
        self._meet(game)
        states = np.array([board._state for board in boards])  # `state()` would replay each game.
        legal = np.empty((len(states), game.move_count), bool)
        mark_legal(game.rules, states, legal)
        batches = (states[first : first + _BATCH] for first in range(0, len(states), _BATCH))
        answers = [self._run(observations(game, b, len(self._bot.info.planes))) for b in batches]
        logits, value, *aids = map(np.concatenate, zip(*answers, strict=True))
        if logits.shape != legal.shape:
            raise BadInput(f"the bot's network does not fit size {game.size}")
        return Answer(legal_policy(logits, legal), value, aids[0] if aids else None)

    def _run(self, planes: np.ndarray) -> list[np.ndarray]:
        try:
            return self._session(planes)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise BadInput(f"the bot is damaged or cannot play this size: {error}") from None

    @cached_property
    def _session(self) -> Session:
        aids = (port.name for port in self._bot.model.graph.output if port.name == "ownership")
        return Session(self._bot.model, [*PLAY_OUTPUTS, *aids])


def legal_policy(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    logits = np.where(legal, logits, np.float32(-np.inf))
    weights = np.exp(logits - logits.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)
