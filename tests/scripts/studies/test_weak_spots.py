from find_weak_spots import ladders
from go_shapes import after, ladder_length
from weak_spots import read_positions

from gonnect import Board
from gonnect.evaluation.solver.exact import Solver


def test_a_ladder_works_until_a_stone_stands_in_its_way():
    black = ["A6", "B7", "C6", "A5"]
    chased = after(Board.from_stones(7, black, ["B6", "B5"]), "B4")
    broken = after(Board.from_stones(7, black, ["B6", "B5", "E2"]), "B4")
    assert ladder_length(chased, "B6") == 16
    assert ladder_length(broken, "B6") is None


def test_the_stored_ladders_are_those_that_the_rules_give():
    assert [p for p in read_positions() if p.theme == "ladder"] == [*ladders()]


def test_the_stored_endgames_have_the_answers_that_the_solver_proves():
    endgames = [p for p in read_positions() if p.theme != "ladder"]
    assert {p.theme for p in endgames} == {"eyes", "ko", "crowded ko"}
    for position in endgames:
        board = position.board()
        values = Solver(board.game, megabytes=8).solve(board).moves
        assert values == {move: 1 if move in position.right else -1 for move in board.legal_moves()}
