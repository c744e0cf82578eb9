import numpy as np
import pytest
from sample_games import every_game

import gonnect
from gonnect.games import load_game

api = pytest.importorskip("pettingzoo.test", reason="the pettingzoo extra is not installed")

GAMES = every_game("gonnect", "hex", "y", "havannah")


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("name", GAMES)
def test_each_game_passes_pettingzoos_own_tests(name):
    size = load_game(name).sizes[0]
    for swap in False, True:
        api.api_test(gonnect.pettingzoo.env(game=name, size=size, swap=swap))
    api.seed_test(lambda: gonnect.pettingzoo.env(name, size), 50)


def test_after_a_swap_the_opener_moves_again_and_the_swapper_wins_with_black():
    env = gonnect.pettingzoo.env(size=3, swap=True, render_mode="ansi")
    env.reset()
    names, agents = env.unwrapped.move_names, []
    for move in "B2", "swap", "A1", "B1", "A2", "B3":
        agents.append(env.agent_selection[-1])
        assert env.last()[0]["action_mask"][names.index(move)]
        env.step(names.index(move))
    assert ("".join(agents), env.rewards) == ("010101", {"player_0": -1, "player_1": 1})
    assert env.render() == str(env.unwrapped.board)


def test_an_illegal_action_is_refused_and_changes_nothing():
    env = gonnect.pettingzoo.env(size=3)
    env.reset()
    env.step(4)
    for action in 4, 9, -1, 1.5, None, "A1":
        with pytest.raises(gonnect.IllegalMove):
            env.step(action)
    board, seen = env.unwrapped.board, env.observe("player_0")
    assert (board.moves, env.agent_selection, seen["action_mask"].any()) == (["B2"], "player_1", 0)
    np.testing.assert_array_equal(seen["observation"].transpose(2, 0, 1), board.planes())
