import numpy as np
import pytest

from gonnect import Board
from gonnect.games import load_game
from gonnect.games.batch import observations
from gonnect.games.gonnect.planes import LADDER_PLANES


@pytest.mark.parametrize("size", [9, 13, 19])
def test_drills_are_legal_and_hold_ladders_that_work_and_that_fail_for_both_colours(size):
    game, random, kinds = load_game(size=size), np.random.default_rng(size), set()
    for _ in range(100):
        board = Board(size, swap=False)
        for move in game.drill(random):
            board.play(game.move_names[move])
        planes = observations(game, board.state()[None], len(game.planes))[0] > 0
        opponent, two_liberties = (
            planes[game.planes.index(n)] for n in ("opponent", "liberties_2")
        )
        assert not board.is_over
        assert (opponent & two_liberties).any()
        kinds.add((board.turn, (opponent & planes[LADDER_PLANES]).any()))
    assert len(kinds) == 4
