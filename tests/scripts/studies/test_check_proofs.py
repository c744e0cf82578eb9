import numpy as np
from check_proofs import SURE, UNFOUNDED, entry_of, standing, verdicts

from gonnect import Board
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import contract


def test_a_proof_is_confirmed_and_a_false_value_in_it_is_not():
    board = Board(3, swap=False)
    solver = Solver(board.game)
    solver.solve(board)
    assert verdicts(solver) == {"Win": [*board.game.move_names], "Lose": [], "Not shown": []}

    state = board.game.new_state(capped=False)
    contract.play(board.game.rules, state, board.game.parse_move("B2"))
    solver.table.entries["value"][entry_of(board.game.rules, solver.table, state)] *= -1
    assert verdicts(solver)["Not shown"] == ["B2"]


def test_values_that_rest_only_on_each_other_do_not_stand():
    values = np.array([1, -1, 1, -1], np.int8)
    found = np.array([[1, UNFOUNDED], [0, 2], [UNFOUNDED, SURE], [2, SURE]], np.int32)
    assert standing(values, found).tolist() == [False, False, True, True]
