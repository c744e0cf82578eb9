import numpy as np
import pytest
from tiny import tiny_config

from gonnect.games import Board, load_game
from gonnect.search import FixedEvaluator
from gonnect.training.replay.games import split
from gonnect.training.selfplay.actor import Actor
from gonnect.training.storage.shards import read_shard, write_shard

GAME = load_game(size=5)


class SureOfItself(FixedEvaluator):
    """Black is winning: it is to move when the stones are even, since captures are rare."""

    def wait(self):
        own, opponent = (self.planes[:, side].sum((1, 2)) for side in (1, 2))
        return super().wait()[0], np.where(own == opponent, 0.99, -0.99).astype(np.float32)


def played(path, *overrides, lanes=1, batches=1500, network=FixedEvaluator, game=GAME):
    shape = 8, game.plane_count("stones"), *game.shape
    evaluators = [network(shape, game.move_count) for _ in range(lanes)]
    actor = Actor(game, tiny_config(path, *overrides), evaluators, np.random.SeedSequence(0))
    for _ in range(batches // 100):
        actor.play(100)
    return actor.take()[0]


@pytest.mark.parametrize("search", ["puct", "gumbel"])
def test_games_are_legal_and_no_two_lanes_share_a_seed(tmp_path, search):
    games = played(tmp_path, f"search={search}", lanes=2)
    write_shard(tmp_path / "shard.npz", games)
    np.testing.assert_equal(read_shard(tmp_path / "shard.npz", "gonnect"), games)
    count = len(games.lengths)
    assert len({one.moves.tobytes() for one in split(games, count)}) > 0.9 * count > 50


def test_a_forced_step_within_a_turn_is_learned(tmp_path):
    iris = load_game("iris", 3)
    plain = "selfplay.random_start_share=0", "search.fast_share=0"
    games = played(tmp_path, *plain, batches=300, game=iris)
    forced = []
    for one in split(games, len(games.lengths)):
        board = Board(3, "iris")
        for step, move in enumerate(one.moves):
            if board.is_mid_turn and len(board.legal_steps()) == 1 and one.has_policy[step - 1]:
                forced.append(one.has_policy[step])
            board.step(iris.move_names[move])
    assert len(forced) > 10
    assert all(forced)


def test_fast_searches_give_no_policy_target(tmp_path):
    plain = "search=puct", "selfplay.random_start_share=0"
    shares = [
        played(tmp_path, *plain, f"search.fast_share={s}").has_policy.mean() for s in (0, 0.75)
    ]
    assert shares == pytest.approx([1, 0.25], abs=0.08)


@pytest.mark.parametrize(("network", "expected"), [(FixedEvaluator, 1), (SureOfItself, 0.23)])
def test_searches_turn_fast_only_once_the_result_looks_certain(tmp_path, network, expected):
    settings = "search.fast_share=0", "search.settled_share=0.8", "selfplay.random_start_share=0"
    games = played(tmp_path, *settings, network=network, batches=4000)
    first_moves = (games.lengths.cumsum() - games.lengths)[20:]
    assert games.has_policy[first_moves + 1].all()
    assert games.has_policy[first_moves + 2].mean() == pytest.approx(expected, abs=0.1)


def test_a_share_of_games_start_with_random_moves_that_are_no_target(tmp_path):
    games = played(tmp_path, "search.fast_share=0", "selfplay.random_start_share=0.5", batches=4000)
    first_moves = games.lengths.cumsum() - games.lengths
    assert games.has_policy[first_moves[20:]].mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(("size", "expected"), [(9, 0.5), (5, 0)])
def test_a_share_of_games_start_from_fresh_drills_on_boards_that_have_them(
    tmp_path, size, expected
):
    settings = "search.fast_share=0", "selfplay.random_start_share=0", "selfplay.drill_share=0.5"
    games = played(tmp_path, "size=9", *settings, game=load_game(size=size), batches=15_000)
    write_shard(tmp_path / "shard.npz", games)
    later = split(read_shard(tmp_path / "shard.npz", "gonnect"), len(games.lengths))[20:]
    drills = [one.moves[:n].tobytes() for one in later if (n := one.has_policy.argmax())]
    assert len(drills) / len(later) == pytest.approx(expected, abs=0.12)
    assert len(set(drills)) == len(drills)


def test_only_the_games_that_will_start_from_a_drill_wait_for_one_to_be_made(tmp_path):
    game, config = load_game(size=9), tiny_config(tmp_path, "size=9", "selfplay.drill_share=0.1")
    network = FixedEvaluator((256, game.plane_count("stones"), *game.shape), game.move_count)
    actor = Actor(game, config, [network], np.random.SeedSequence(0))
    for _ in range(3):
        actor.play(1)
    assert 10 < (actor.lanes[0].games.drill_lengths > 0).sum() < 45
