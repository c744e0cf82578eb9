"""Runs of threats, against a reading of the rules that knows nothing of them."""

import numpy as np
import pytest
from games.walks import after, random_steps

from gonnect import load_player
from gonnect.games import contract
from gonnect.games.batch import winning_move
from gonnect.games.hexagon.havannah_wins import MOST_THREATS

RING_IN_TWO = "A7 A4 B9 A8 B8 C8 B7 C7 C9 D9 B6 C6 B5 E8 C4 D6 C2"  # White's E9 makes two threats.


def played(game, state, move):
    state = state.copy()
    contract.play(game.rules, state, move)
    return state


def moves_to_win(game, state):
    """Against the best defence, for one who always plays the forced win."""
    rules, mover = game.rules, contract.mover(game.rules, state)
    move = contract.forced_win(rules, state)
    assert move >= 0
    state = played(game, state, move)
    if contract.result(rules, state) == mover:
        return 1
    moves = np.empty(game.move_count, np.int16)
    replies = [played(game, state, reply) for reply in moves[: contract.legal(rules, state, moves)]]
    assert replies and all(contract.result(rules, reply) == contract.ONGOING for reply in replies)
    return 1 + max(moves_to_win(game, reply) for reply in replies)


@pytest.mark.parametrize("size", [3, 4, 6])
def test_a_forced_win_wins_against_every_defence_and_no_win_in_one_is_missed(size):
    lengths = set()
    for seed in range(12):
        for board in random_steps("havannah", size, seed):
            game, state = board.game, board.state()
            if board.is_over:
                continue
            if winning_move(game.rules, state, game.move_count) >= 0:
                assert moves_to_win(game, state) == 1
            elif contract.forced_win(game.rules, state) >= 0:
                lengths.add(moves_to_win(game, state))
    assert min(lengths) == 2 and max(lengths) >= min(size, MOST_THREATS)


def test_a_bot_plays_a_forced_win_that_its_search_has_not_tried():
    board = after("havannah", 8, RING_IN_TWO)
    analysis = load_player("builtin:havannah@2", seed=0).analyse(board)
    assert (analysis.value, analysis.proven) == (1, True)
    assert (
        analysis.move == board.game.move_names[contract.forced_win(board.game.rules, board.state())]
    )


def test_a_search_proves_at_one_visit_that_a_move_allows_a_forced_win():
    board = after("havannah", 8, RING_IN_TWO.removesuffix(" C2"))
    analysis = load_player("builtin:havannah@400", seed=0).analyse(board)
    slip = next(candidate for candidate in analysis.candidates if candidate.move == "C2")
    assert (slip.visits, slip.value, slip.proven) == (1, -1, True)
