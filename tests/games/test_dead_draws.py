"""Games that go on, though nobody can win them."""

import numpy as np
import pytest

import gonnect
from gonnect import Board
from gonnect.evaluation.analysis.review import review_game


def random_games(name, count):
    random = np.random.default_rng(0)
    for _ in range(count):
        boards = [Board(6, name, swap=False)]
        while not boards[-1].is_over:
            boards.append(boards[-1].copy())
            boards[-1].play(random.choice(boards[-1].legal_moves()))
        yield boards


def could_win(board, colour):
    """By the rules alone: is there a way on, however foolish, in which this colour wins?"""
    if board.is_over:
        return board.winner == colour
    afters = [board.copy() for _ in board.legal_moves()]
    for after, move in zip(afters, board.legal_moves(), strict=True):
        after.play(move)
    return any(could_win(after, colour) for after in afters)


def first_dead(name="twixt"):
    boards = (board for game in random_games(name, 300) for board in game)
    return next(board for board in boards if board.is_dead and len(board.legal_moves()) > 3)


@pytest.mark.parametrize("name", ["twixt", "twixt-boxed"])
def test_a_dead_game_stays_dead_and_is_drawn(name):
    dead_games = 0
    for *boards, last in random_games(name, 300):
        deaths = [board.is_dead for board in boards]
        assert deaths == sorted(deaths) and not (deaths[-1] and last.winner)
        dead_games += deaths[-1]
        if deaths[-3]:
            assert not could_win(boards[-3], "black") and not could_win(boards[-3], "white")
    assert dead_games >= 3


def test_a_review_gives_even_chances_in_it():
    review = review_game(gonnect.load_player("builtin:twixt@1"), first_dead())
    assert review.black_chances[-1] == 0.5 != review.black_chances[1]


def test_a_match_does_not_play_it_out():
    board = first_dead()
    result = gonnect.match("random", "random", game="twixt", size=6, games=2, openings=[board])
    assert result.draws == 2 and [b.moves for b in result.boards] == [board.moves] * 2
