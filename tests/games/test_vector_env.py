import numpy as np
import pytest

from gonnect import BadInput, Board, IllegalMove, VectorEnv


def test_steps_agree_with_boards_and_finished_games_restart():
    env = VectorEnv(6, size=4, seed=0)
    boards, names, finished = [Board(4, swap=False) for _ in range(6)], env.game.move_names, 0
    for _ in range(80):
        for board, mask in zip(boards, env.legal_mask(), strict=True):
            assert {names[move] for move in np.flatnonzero(mask)} == set(board.legal_moves())
        moves = env.random_moves()
        rewards, done = env.step(moves)
        for index, board in enumerate(boards):
            mover = board.turn
            board.play(names[moves[index]])
            assert (rewards[index], done[index]) == (board.winner == mover, board.is_over)
            if board.is_over:
                boards[index], finished = Board(4, swap=False), finished + 1
    assert finished > 10


def test_planes_are_as_the_mover_sees_them():
    env = VectorEnv(2, size=5)
    env.step([0, 7])
    planes = env.observe()
    assert (planes.shape, planes.dtype) == ((2, len(env.game.planes), 5, 5), np.uint8)
    assert [env.observe(f).shape[1] for f in ("stones", "tactics", "all", "tolls")] == [
        4,
        16,
        32,
        40,
    ]
    opponent = planes[:, env.game.planes.index("opponent")].reshape(2, -1)
    assert np.argwhere(opponent).tolist() == [[0, 0], [1, 7]]
    env.reset()
    assert env.legal_mask().all()


@pytest.mark.parametrize(
    ("moves", "error", "cause"),
    [
        ([1, 0], IllegalMove, "A3 is illegal in game 1: the point is occupied"),
        ([1, 9], IllegalMove, "0 to 8"),
        ([1, -1], IllegalMove, "0 to 8"),
        ([1], BadInput, "2 integer moves"),
        ([1.0, 2.0], BadInput, "2 integer moves"),
    ],
)
def test_a_bad_step_changes_no_game(moves, error, cause):
    env = VectorEnv(2, size=3)
    env.step([0, 0])
    before = env.observe()
    with pytest.raises(error, match=cause):
        env.step(moves)
    assert (env.observe() == before).all()
