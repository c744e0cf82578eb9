import pytest
from games.walks import set_up

from gonnect import BadInput, IllegalMove


def test_a_turn_may_not_leave_two_stones_joined_only_by_a_corner():
    with pytest.raises(IllegalMove, match="touch diagonally"):
        set_up("slither", 5, "B2").play("C3")
    with pytest.raises(BadInput, match="touch diagonally"):
        set_up("slither", 5, white="B2 C3")


def test_a_slide_may_leave_them_so_if_the_placement_mends_it():
    board = set_up("slither", 5, "B2 D3", "E3")
    assert {move for move in board.legal_moves() if move.startswith("D3,C3")} == {
        "D3,C3,B3",
        "D3,C3,C2",
    }
    board.play("d3-c3/b3")
    assert (board.moves, board.stones("black")) == (["D3,C3,B3"], ["B2", "B3", "C3"])


def test_only_a_group_that_is_next_to_an_enemy_slides_unless_the_rules_are_the_original():
    stones = "A1 A2 E5", "B1"
    assert "A2" in set_up("slither", 5, *stones).legal_steps()
    with pytest.raises(IllegalMove, match="next to an enemy"):
        set_up("slither", 5, *stones).step("E5")
    assert "E5" in set_up("slither-original", 5, *stones).legal_steps()


def test_a_connection_counts_only_when_the_turn_is_over():
    board = set_up("slither-original", 4, "A1 A2 A3 B3")
    board.step("B3")
    board.step("A4")
    assert not board.is_over
    board.step("D1")
    assert board.winner == "black"
