import numpy as np
import pytest
from tiny import tiny_stage

from gonnect.games import Board, load_game
from gonnect.search import FixedEvaluator
from gonnect.training.replay.games import each_game, split
from gonnect.training.selfplay.actor import Actor
from gonnect.training.storage.shards import read_shard, write_shard

GAME = load_game(size=5)


def played(*overrides, lanes=1, batches=1500, game=GAME, book=()):
    shape = 8, game.plane_count("stones"), *game.shape
    evaluators = [FixedEvaluator(shape, game.move_count) for _ in range(lanes)]
    actor = Actor(game, tiny_stage(*overrides), evaluators, np.random.SeedSequence(0), book)
    for _ in range(batches // 100):
        actor.play(100)
    return actor.take()[0]


@pytest.mark.parametrize("search", ["puct", "gumbel"])
def test_games_are_legal_and_no_two_lanes_share_a_seed(tmp_path, search):
    games = played(f"search={search}", lanes=2)
    write_shard(tmp_path / "shard.npz", games)
    np.testing.assert_equal(read_shard(tmp_path / "shard.npz", "gonnect"), games)
    count = len(games.lengths)
    assert len({one.moves.tobytes() for one in split(games, count)}) > 0.9 * count > 50


def test_a_forced_step_within_a_turn_is_learned():
    iris = load_game("iris", 3)
    plain = "selfplay.random_start_share=0", "search.fast_share=0"
    games = played(*plain, batches=300, game=iris)
    forced = []
    for one in split(games, len(games.lengths)):
        board = Board(3, "iris")
        for step, move in enumerate(one.moves):
            if board.is_mid_turn and len(board.legal_steps()) == 1 and one.has_policy[step - 1]:
                forced.append(one.has_policy[step])
            board.step(iris.move_names[move])
    assert len(forced) > 10
    assert all(forced)


def test_a_game_that_nobody_can_win_is_not_searched_on():
    twixt = load_game("twixt-boxed", 6)
    games = played("selfplay.random_start_share=0", "search.fast_share=0", game=twixt)
    searched = []
    for one in split(games, len(games.lengths)):
        board = Board(6, twixt)
        for move, has_policy in zip(one.moves, one.has_policy, strict=True):
            searched += [has_policy] * board.is_dead
            board.step(twixt.move_names[move])
        assert board.is_over
    assert len(searched) > 5 and not any(searched)


def test_fast_searches_give_no_policy_target():
    plain = "search=puct", "selfplay.random_start_share=0"
    shares = [played(*plain, f"search.fast_share={s}").has_policy.mean() for s in (0, 0.75)]
    assert shares == pytest.approx([1, 0.25], abs=0.08)


@pytest.mark.parametrize(("value", "targets"), [(0, 1), (1, 0.25)])
def test_a_settled_position_seldom_gets_a_full_search(value, targets):
    game = load_game("hex", 9)
    network = FixedEvaluator((8, game.plane_count("stones"), *game.shape), game.move_count)
    network.wait()[1][:] = value
    stage = tiny_stage("selfplay.random_start_share=0", "search.settled_share=0.75")
    actor = Actor(game, stage, [network], np.random.SeedSequence(0))
    actor.play(2000)
    middle = np.concatenate([one.has_policy[2:12] for one in each_game(actor.take()[0])])
    assert middle.mean() == pytest.approx(targets, abs=0.1)


def test_a_share_of_games_start_with_random_moves_that_are_no_target():
    games = played("search.fast_share=0", "selfplay.random_start_share=0.5", batches=4000)
    first_moves = games.lengths.cumsum() - games.lengths
    assert games.has_policy[first_moves[20:]].mean() == pytest.approx(0.5, abs=0.1)


def test_every_game_begins_with_an_opening_of_the_book_and_all_are_used():
    book = [np.array(moves, np.int16) for moves in ([12], [0, 24, 7], [3, 4])]
    games = played("search.fast_share=0", book=book)
    openings = {tuple(one.moves[: one.has_policy.argmax()]) for one in each_game(games)}
    assert openings == {tuple(moves) for moves in book}


def test_few_games_fill_a_batch_and_can_be_played_to_their_ends():
    network = FixedEvaluator((32, GAME.plane_count("stones"), *GAME.shape), GAME.move_count)
    actor = Actor(
        GAME, tiny_stage("search.visits=17"), [network], np.random.SeedSequence(0), games=9
    )
    actor.play(1000)
    actor.settle()
    assert actor.take()[1].simulations > 0.8 * 32 * 1000
    (lane,) = actor.lanes
    under_way = {one.moves.tobytes() for one in each_game(lane.unfinished())}
    lane.wind_down()
    actor.play(1000)
    ended = [one.moves.tobytes() for one in each_game(actor.take()[0])]
    assert (len(ended), len(lane.unfinished().lengths)) == (9, 0)
    assert all(any(game.startswith(start) for game in ended) for start in under_way)
