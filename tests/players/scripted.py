"""Opponents with one plain plan, which they read from the game's own planes."""

from fnmatch import fnmatch

import numpy as np

from gonnect.games import load_game
from gonnect.players.player import whole_turn

PLANS = {
    "shortest path": "own_*route",
    "marked cells": "corners",
    "quickest points": "own_gain",
}


class Scripted:
    """Unless a move wins or loses at once, it takes the first cell that its plan marks."""

    def __init__(self, plan):
        self.name = plan

    def choose(self, board):
        return whole_turn(board, self._step(board), self._step)

    def _step(self, board):
        game = board.game
        planes = dict(zip(game.planes, board.planes(), strict=False))

        def marks(pattern):
            found = [plane.ravel() for name, plane in planes.items() if fnmatch(name, pattern)]
            return np.max([np.zeros(game.point_count), *found], 0)

        wishes = np.transpose([marks("own_wins"), -marks("own_loses"), marks(PLANS[self.name])])
        ranks = dict(zip(game.move_names, map(tuple, wishes), strict=False))
        return max(board.legal_steps(), key=lambda step: ranks.get(step, (-1,)))


def plans_for(name):
    planes = load_game(name).planes
    return [plan for plan, pattern in PLANS.items() if any(fnmatch(p, pattern) for p in planes)]
