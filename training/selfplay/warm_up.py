"""Compiling the kernels of training before its clock starts."""

import numpy as np

from gonnect.games import load_game
from gonnect.search import FixedEvaluator
from gonnect.search.cache import CachedEvaluator

from ..replay.window import Replay
from ..stage import Stage
from . import in_play
from .actor import Actor


def brief(config: Stage) -> Stage:
    """The same settings with the least search, for games that are only needed as filling."""
    return config.changed({"search.visits": 2, "search.fast_share": 0})


def warm_up(config: Stage) -> None:
    """Take a game on the smallest board from self-play to a sample: one kernel fits all sizes."""
    game = load_game(config.game, load_game(config.game).sizes[0])
    shape = (4, game.plane_count(config.features), *game.shape)
    seed = np.random.SeedSequence(0)
    evaluator = CachedEvaluator(FixedEvaluator(shape, game.move_count), game.move_count, 16)
    actor = Actor(game, brief(config), [evaluator], seed)
    replay = Replay(config.game, config.features, config.replay)
    while not replay:
        actor.play(16)
        replay.add(actor.take()[0])
    replay.sample(1, np.random.default_rng(0))
    (lane,) = actor.lanes
    in_play.read_in(game.rules, lane.games, lane.unfinished(), 0)
