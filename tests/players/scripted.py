"""Opponents with one plain plan, which they read from the game's own planes."""

from fnmatch import fnmatch

from games.walks import planes_of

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
        planes = planes_of(board)

        def marks(pattern, step):
            found = (
                plane.get(step, -1) for name, plane in planes.items() if fnmatch(name, pattern)
            )
            return max(found, default=0)

        def wish(step):
            return marks("own_wins", step), -marks("own_loses", step), marks(PLANS[self.name], step)

        return max(board.legal_steps(), key=wish)


def plans_for(name):
    planes = load_game(name).planes
    return [plan for plan, pattern in PLANS.items() if any(fnmatch(p, pattern) for p in planes)]
