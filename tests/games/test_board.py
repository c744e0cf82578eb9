import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players.stand_ins import board_after

from gonnect import BadInput, Board, IllegalMove
from gonnect.games import batch

KO = "B3 C3 A2 D2 B1 C1 E5 B2 C2"


def facts(board):
    return str(board), board.turn, board.swapped, board.winner, board.moves, board.legal_moves()


def test_a_new_board_is_the_standard_one_with_swap():
    board = Board()
    assert (board.size, board.turn, board.swap, board.is_over) == (13, "black", True, False)
    assert (board.legal_moves()[0], board.legal_moves()[-1]) == ("A1", "N13")


def test_swap_changes_seats_and_leaves_the_stones():
    board = board_after("b2", 5, swap=True)
    assert board.legal_moves()[-1] == "swap"
    board.play(" SWAP ")
    assert (board.swapped, board.turn, board["B2"]) == (True, "white", "black")
    assert (board.moves, board.last_point) == (["B2", "swap"], "B2")
    assert "swap" not in board.legal_moves()


@pytest.mark.parametrize(
    ("moves", "swap", "move", "rule"),
    [
        ("", True, "swap", "only be the second move"),
        ("C3 B2", True, "swap", "only be the second move"),
        ("C3 swap", True, "swap", "only be the second move"),
        ("C3", False, "swap", "swap rule is off"),
        ("C3", False, "c3", "C3 is illegal: the point is occupied"),
        ("C3", False, "pass", "no passing"),
        ("A2 E5 B1", False, "A1", "suicide"),
        (KO, False, "B2", "ko forbids"),
        ("", False, "F1", "the columns are A B C D E and the rows 1 to 5"),
        ("", False, None, "not a point"),
        ("C1 A1 C2 A2 C3 A3 C4 A4 C5", False, "A5", "the game is over"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(moves, swap, move, rule):
    board = board_after(moves, 5, swap)
    before = facts(board)
    with pytest.raises(IllegalMove, match=rule):
        board.play(move)
    assert facts(board) == before


def test_an_illegal_move_is_a_value_error():
    assert issubclass(IllegalMove, ValueError)


@given(size=st.integers(3, 5), picks=st.lists(st.integers(-1, 30), max_size=60))
def test_undo_retraces_a_game_exactly(size, picks):
    board, history = Board(size), []
    for pick in picks:
        if legal := board.legal_moves():
            history.append((legal[pick % len(legal)], facts(board)))
            board.play(history[-1][0])
    for move, before in reversed(history):
        assert (board.undo(), facts(board)) == (move, before)
    with pytest.raises(BadInput, match="no move to undo"):
        board.undo()


@pytest.mark.parametrize(
    "duplicate", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_is_the_same_game_and_goes_its_own_way(duplicate):
    board = board_after(KO, 5)
    before, other = facts(board), duplicate(board)
    assert facts(other) == before
    other.play("E1")
    assert facts(board) == before


def test_set_up_stones_stay_through_undo_and_offer_no_swap():
    board = Board.from_stones(5, black=["a1"], white="B2 C3", turn="White")
    board.play("D4")
    assert "swap" not in board.legal_moves()
    board.undo()
    assert (board.stones("black"), board.stones("white")) == (["A1"], ["B2", "C3"])
    assert (board.turn, board.moves, board["E5"]) == ("white", [], None)


@pytest.mark.parametrize(("game", "size"), [("twixt", 7), ("conhex", 7)])
def test_stones_that_are_set_up_in_order_hold_what_they_held_in_play(game, size):
    played, random = Board(size, game, swap=False), np.random.default_rng(3)
    while len(played.moves) < 22 and not played.is_over:
        played.play(random.choice(played.legal_moves()))
    stones = size, played.stones("black"), played.stones("white"), played.turn, game
    board = Board.from_stones(*stones, order=played.moves)
    assert board.links() == played.links() != Board.from_stones(*stones).links()
    for symmetry in range(len(board.game.symmetries)):
        states = np.array([board.state(symmetry), played.state(symmetry)])
        ours, theirs = batch.observations(board.game, states, board.game.plane_count("stones"))
        assert (ours == theirs).all()


def test_a_set_up_connection_is_already_won():
    board = Board.from_stones(3, white=["A2", "B2", "C2", "A1"], black=["C3"])
    assert (board.winner, board.ending, board.legal_moves()) == ("white", "connection", [])
    assert board.winning_chain() == ["A1", "A2", "B2", "C2"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"black": ["A1"], "white": ["a1"]}, "both a black and a white stone"),
        ({"black": ["A1"], "white": ["A2", "B1"]}, "cannot stand together"),
        ({"black": ["Z1"]}, "not a point"),
        ({"turn": "red"}, "'black' or 'white', not 'red'"),
        ({"size": 2}, "sizes 3 to 19"),
        ({"game": "chess"}, "no game 'chess'"),
    ],
)
def test_an_impossible_set_up_names_its_fault(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        Board.from_stones(**{"size": 5, **arguments})


def test_moves_since_sees_through_swap_but_not_another_game():
    earlier = board_after("A5", 5, swap=True)
    assert board_after("A5 swap B5", 5, swap=True).moves_since(earlier) == [1]
    others = board_after("B5", 5), Board(5), board_after("A6", 6), Board.from_stones(5, "A5")
    assert [other.moves_since(earlier) for other in others] == [None] * 4


def test_as_text_row_one_is_at_the_bottom():
    assert str(board_after("A1 C3", 3)) == " 3 . . O\n 2 . . .\n 1 X . .\n   A B C"


def test_a_notebook_draws_stones_coordinates_the_last_move_and_the_winning_chain():
    picture = ElementTree.fromstring(board_after("B1 A1 B2 A2 B3", 3)._repr_svg_())
    circles = picture.findall("{*}circle")
    stones = {circle.findtext("{*}title"): circle.attrib for circle in circles}
    mark = stones.pop(None)
    assert (stones["A1"]["cx"], stones["A1"]["cy"], stones["A1"]["fill"]) == ("0", "2", "white")
    assert (mark["cx"], mark["cy"]) == (stones["B3"]["cx"], stones["B3"]["cy"])
    assert {p for p, stone in stones.items() if stone["stroke"] != "black"} == {"B1", "B2", "B3"}
    assert sorted(label.text for label in picture.findall("{*}text")) == list("123ABC")
