"""A bot's own policy and value as the targets of other players' games."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gonnect.compiled import allocating_kernel
from gonnect.errors import BadInput
from gonnect.games import Game, contract
from gonnect.games.batch import mark_legal, observations
from gonnect.games.contract import ON, Rules, copy_state
from gonnect.inference.bot_file import BotFile
from gonnect.inference.cpu import CpuEvaluators
from gonnect.players.answers import legal_policy
from gonnect.players.bot import meet
from gonnect.players.locate import locate_bot
from gonnect.players.specs import split_spec
from gonnect.system.threads import end_if_abandoned, in_threads

from ...models.abilities import abilities_in
from ..network.backends import evaluators_on
from ..replay.games import Games
from ..sizing import Sizing

_BATCH = 128


class Teacher:
    def __init__(self, name: str, game: Game, sizing: Sizing) -> None:
        if split_spec(name)[1]:
            raise BadInput(f"teacher={name}: a teacher does not search, so leave out the @")
        bot = BotFile.read(locate_bot(name, game.name))
        meet(bot, game, f"teacher={name}")
        in_torch = abilities_in(bot.info.architecture).settings_of
        self._evaluators = (evaluators_on(str(sizing.device)) if in_torch else CpuEvaluators)(bot)
        self._game, self._threads = game, sizing.threads

    def label(self, parts: list[Games]) -> None:
        """Replace each part by one in which every move is a position."""
        shares = (range(first, len(parts), self._threads) for first in range(self._threads))
        in_threads([partial(self._label, parts, share) for share in shares if share])

    def _label(self, parts: list[Games], share: Sequence[int]) -> None:
        game, evaluator = self._game, self._evaluators(self._game, _BATCH)
        for index in share:
            games = parts[index]
            states = _states(game.rules, game.new_state(), games)
            legal = np.empty((len(states), game.move_count), bool)
            mark_legal(game.rules, states, legal)
            values, codes = np.empty_like(games.values), np.empty(legal.shape, np.uint8)
            for first in range(0, len(states), _BATCH):
                end_if_abandoned()
                rows = slice(first, first + _BATCH)
                planes = observations(game, states[rows], evaluator.planes.shape[1])
                evaluator.planes[: len(planes)] = planes
                evaluator.submit(len(planes))
                logits, value = (answer[: len(planes)] for answer in evaluator.wait())
                policy = legal_policy(logits, legal[rows])
                values[rows] = value
                codes[rows] = np.rint(ON * np.sqrt(policy / policy.max(1, keepdims=True)))
            every = np.ones_like(games.has_policy)
            parts[index] = games._replace(values=values, has_policy=every, policies=codes)


@allocating_kernel
def _states(rules: Rules, opening: np.ndarray, games: Games) -> np.ndarray:
    """int16 (moves, state): the position before each move."""
    states, state, at = np.empty((len(games.moves), len(opening)), np.int16), opening.copy(), 0
    for length in games.lengths:
        copy_state(opening, state)
        for _ in range(length):
            copy_state(state, states[at])
            contract.play(rules, state, games.moves[at])
            at += 1
    return states
