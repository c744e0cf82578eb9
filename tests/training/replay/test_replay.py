from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect import Board
from gonnect.games import contract
from gonnect.games.batch import observations
from gonnect.training.replay.games import Games, joined, split, value_targets
from gonnect.training.replay.samples import NO_REPLY
from gonnect.training.replay.window import Replay
from gonnect.training.stage import ReplayConfig

CONFIG = ReplayConfig(
    reuse=1,
    min_positions=10**6,
    max_positions=10**6,
    growth=0.4,
    value_lambda=1,
    length_penalty=0,
    keep="window",
)
CAPPED = ("C3 B1 B2 B3 C1 A2" + " A3 C2 A1 B3 C1 A2 C3 B1" * 4).split()[:36]


def recorded(size, names, values=None):
    """One game, whose policy target is always the move that was played."""
    board = Board(size, swap=False)
    for name in names:
        board.play(name)
    moves = np.array(list(map(board.game.parse_move, names)), np.int16)
    return Games(
        size,
        np.array([len(moves)], np.int32),
        np.array([contract.result(board.game.rules, board.state())], np.int8),
        np.zeros(1, np.int8),
        moves,
        np.array(values or [0] * len(moves), np.float32),
        np.ones(len(moves), bool),
        255 * np.eye(size * size, dtype=np.uint8)[moves],
    )


def random_game(size, seed):
    board, random = Board(size, swap=False), np.random.default_rng(seed)
    while not board.is_over:
        board.play(random.choice(board.legal_moves()))
    return board.moves


def targets(games, decay, discount=1.0):
    game = Board(games.size).game
    return value_targets(game.rules, game.new_state(), games, decay, discount).tolist()


def test_a_value_target_is_for_the_player_to_move():
    assert targets(recorded(3, ["A1", "C1", "A2", "C2", "A3"]), 1.0) == [1, -1, 1, -1, 1]


def test_a_value_target_mixes_later_search_values_and_discounts_long_wins():
    games = recorded(3, ["A1", "C1", "A2", "C2", "A3"], [0, 0, 0.5, -0.25, 0.5])
    assert targets(games, 0.5)[2:] == [0.5, -0.5, 0.75]
    assert targets(games, 1.0, 0.5)[2:] == [0.25, -0.5, 1]


def test_a_capped_game_is_no_win_and_gives_no_ownership():
    games = recorded(3, CAPPED, [0] * 35 + [0.25])
    assert targets(games, 1.0)[-3:] == [0.25, -0.25, 0.25]
    replay = Replay("gonnect", "stones", CONFIG)
    replay.add(games)
    batch = replay.sample(16, np.random.default_rng(0))
    assert not batch.is_decided.any()
    assert not batch.result.any()


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_every_part_of_a_sample_is_under_the_same_symmetry(seed):
    names, game = random_game(5, seed), Board(5).game
    expected = set()
    for mapping in game.symmetries:
        moves, board, rows = mapping[list(map(game.parse_move, names))], Board(5, swap=False), []
        for move, reply in zip(moves, [*moves[1:], NO_REPLY], strict=True):
            planes = observations(game, board.state()[None], len(game.planes)).tobytes()
            legal = frozenset(map(game.parse_move, board.legal_moves()))
            rows.append((board.turn, planes, legal, move, reply))
            board.play(game.move_names[move])
        for turn, *row in rows:
            own = frozenset(map(game.parse_move, board.stones(turn)))
            expected.add((*row, own, 1 if board.winner == turn else -1))
    replay = Replay("gonnect", "all", CONFIG)
    replay.add(recorded(5, names))
    batch = replay.sample(200, np.random.default_rng(seed))
    drawn = {
        (
            batch.planes[i].tobytes(),
            frozenset(np.flatnonzero(batch.legal[i])),
            batch.policy[i].argmax(),
            batch.reply[i],
            frozenset(np.flatnonzero(batch.ownership[i, 0] == 1)),
            batch.value[i],
        )
        for i in range(200)
    }
    assert drawn <= expected
    assert len(drawn) > len(names)


def test_the_window_keeps_the_newest_positions_in_bounded_memory():
    replay = Replay("gonnect", "stones", replace(CONFIG, min_positions=100, max_positions=500))
    old, new = recorded(4, random_game(4, 1)), recorded(5, random_game(5, 2))
    memory = []
    for games in [old] * 100 + [new] * 600:
        replay.add(games)
        memory.append(replay.nbytes)
    assert (len(replay), memory[-1]) == (500, memory[-400])
    assert {replay.sample(4, np.random.default_rng(n)).planes.shape[2] for n in range(20)} == {5}


def test_a_stored_position_of_the_standard_board_takes_under_300_bytes():
    replay = Replay("gonnect", "all", CONFIG)
    for seed in range(5):
        replay.add(recorded(13, random_game(13, seed)))
        assert replay.nbytes / len(replay) < 300


@pytest.mark.parametrize("count", [1, 2, 5])
def test_games_split_into_whole_games(count):
    games = joined([recorded(4, random_game(4, seed)) for seed in range(3)])
    parts = split(games, count)
    assert len(parts) == count
    assert all(part.lengths.sum() == len(part.moves) == part.positions for part in parts)
    np.testing.assert_equal(joined(parts), games)
