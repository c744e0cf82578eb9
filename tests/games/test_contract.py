"""What search and training assume of every game."""

import pickle

import numpy as np
import pytest

from gonnect import BadInput, Board
from gonnect.games import load_game
from gonnect.games.batch import mark_legal, observations
from gonnect.games.registry import GAMES


@pytest.fixture(params=[(name, step) for name in GAMES for step in (0, 1, 4)], ids=str)
def game(request):
    name, step = request.param
    return load_game(name, GAMES[name].sizes[step])


def positions(game, seed=0):
    board, random = Board(game.size, game.name, swap=False), np.random.default_rng(seed)
    while not board.is_over:
        yield board
        board.play(random.choice(board.legal_moves()))
    yield board


def test_symmetries_are_distinct_permutations_with_the_identity_first(game):
    assert (game.symmetries[0] == np.arange(game.move_count)).all()
    assert (np.sort(game.symmetries) == np.arange(game.move_count)).all()
    assert len(np.unique(game.symmetries, axis=0)) == len(game.symmetries)


def test_a_mirrored_game_has_mirrored_stones_and_moves(game):
    for board in positions(game):
        states = np.array([board.state(number) for number in range(len(game.symmetries))])
        legal = np.empty((len(states), game.move_count), bool)
        mark_legal(game.rules, states, legal)
        planes = observations(game, states, game.plane_count("stones"))
        planes = planes.reshape(*planes.shape[:2], -1)
        for number, mapping in enumerate(game.symmetries):
            assert (legal[number, mapping] == legal[0]).all()
            assert (planes[number][:, mapping[: game.point_count]] == planes[0]).all()


def test_each_feature_set_is_a_prefix_of_all_planes(game):
    states = np.array([board.state() for board in positions(game)][:-1])
    whole = observations(game, states, len(game.planes))
    assert (whole[:, 0] == 255 * game.on_board).all()
    for count in game.feature_sets.values():
        assert (observations(game, states, count) == whole[:, :count]).all()


def test_a_game_ends_within_its_cap_and_then_has_no_moves(game):
    *_, board = positions(game)
    assert len(board.moves) <= game.move_cap
    assert board.ending in game.endings
    assert board.legal_moves() == []


def test_names_are_read_in_either_case(game):
    for move in np.flatnonzero(game.on_board):
        assert game.parse_move(f" {game.move_names[move].lower()} ") == move


def test_a_game_can_be_sent_to_another_process(game):
    assert game.rules
    assert "rules" not in vars(pickle.loads(pickle.dumps(game)))


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("chess", 8, "no game 'chess'"), ("gonnect", 2, "3 to 19"), ("gonnect", 9.5, "out of range")],
)
def test_an_unknown_game_or_size_is_refused(name, size, cause):
    with pytest.raises(BadInput, match=cause):
        load_game(name, size)
