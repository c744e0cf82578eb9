"""Turns of several steps, and contracts."""

import pytest
from games.walks import after, set_up

from gonnect import Board, IllegalMove


@pytest.mark.parametrize("written", ["A1,C2", "a1 c2", " A1; C2 ", "A1-C2", "A1/C2"])
def test_steps_may_be_parted_by_other_signs(written):
    board = Board(3, "nex")
    board.play(written)
    assert (board.moves, board["A1"], board["C2"]) == (["A1,C2"], "black", "grey")


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("A1", "not a whole turn, as A1,A2 is"),
        ("A1,A1", "two empty cells"),
        ("A1,A2,A3", "the turn is over before A3"),
        (",", "not a point"),
    ],
)
def test_a_bad_turn_changes_nothing(move, cause):
    board = Board(3, "nex")
    with pytest.raises(IllegalMove, match=cause):
        board.play(move)
    assert board.steps == [] and board["A1"] is None


def test_a_turn_that_is_under_way_is_finished_or_taken_back():
    board = after("double-star", 2, "*10")
    board.step("S10")
    assert (board.turn, board.moves, board.last_steps) == ("white", ["*10"], ["S10"])
    assert board.is_mid_turn and board.copy().undo() == "S10"
    board.play("T10")
    assert (board.turn, board.moves) == ("black", ["*10", "S10,T10"])


def test_turns_that_differ_only_in_order_are_listed_once():
    assert len(after("double-star", 2, "*10").legal_moves()) == 14 * 13 // 2


def test_mirror_images_of_a_turn_are_one_choice():
    board = after("iris", 3, "C3")
    orbits = board.distinct_moves()
    assert sorted(move for orbit in orbits for move in orbit) == sorted(board.legal_moves())
    assert sorted(map(len, orbits)) == [1, 3, 3, 3, 6]  # The pass, and two kinds of each pair.


def test_the_end_of_a_short_turn_goes_without_saying():
    board = after("coil", 5, "E5 C3,G7")
    assert (board.moves, board.steps) == (["E5", "C3,G7"], ["E5", "end", "C3", "G7", "end"])


@pytest.mark.parametrize("game", ["unlur", "coil"])
@pytest.mark.parametrize(("moves", "black"), [("pass", 0), ("D4 pass", 1)])
def test_whoever_passes_is_black_and_white_moves_next(game, moves, black):
    board = after(game, 4, moves)
    assert (board.turn, board.seat_of("black"), board.took_swap) == ("white", black, False)
    board.play("B3")
    assert (board["B3"], board.turn) == ("white", "black")
    assert "pass" not in board.legal_moves()


def test_a_position_that_is_set_up_is_past_its_contract():
    assert "pass" not in set_up("unlur", 4, "D4").legal_moves()
    assert not Board(4, "coil").is_set_up and set_up("coil", 4).is_set_up
