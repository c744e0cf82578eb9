import numpy as np
import pytest
from tiny import tiny_config

from gonnect.games import load_game
from gonnect.search import FixedEvaluator
from gonnect.training.actor import Actor
from gonnect.training.games import split
from gonnect.training.shards import read_shard, write_shard

GAME = load_game(size=5)


def played(path, *overrides, lanes=1, batches=1500):
    evaluators = [FixedEvaluator((8, 4, 5, 5), GAME.move_count) for _ in range(lanes)]
    actor = Actor(GAME, tiny_config(path, *overrides), evaluators, np.random.SeedSequence(0))
    actor.play(batches)
    return actor.take()[0]


@pytest.mark.parametrize("search", ["puct", "gumbel"])
def test_games_are_legal_and_no_two_lanes_share_a_seed(tmp_path, search):
    games = played(tmp_path, f"search={search}", lanes=2)
    write_shard(tmp_path / "shard.npz", games)
    np.testing.assert_equal(read_shard(tmp_path / "shard.npz", "gonnect"), games)
    count = len(games.lengths)
    assert len({one.moves.tobytes() for one in split(games, count)}) > 0.9 * count > 50


def test_fast_searches_give_no_policy_target(tmp_path):
    plain = "search=puct", "selfplay.random_start_share=0"
    shares = [
        played(tmp_path, *plain, f"search.fast_share={s}").has_policy.mean() for s in (0, 0.75)
    ]
    assert shares == pytest.approx([1, 0.25], abs=0.08)


def test_a_share_of_games_start_with_random_moves_that_are_no_target(tmp_path):
    games = played(tmp_path, "search.fast_share=0", "selfplay.random_start_share=0.5", batches=4000)
    first_moves = games.lengths.cumsum() - games.lengths
    assert games.has_policy[first_moves[20:]].mean() == pytest.approx(0.5, abs=0.1)
