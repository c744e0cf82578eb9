"""An analyst that knows the exact values of 3x3."""

from gonnect.evaluation.solver.exact import Solver
from gonnect.games import load_game
from gonnect.players import Analysis, Analyst, Budget, Candidate
from gonnect.records import parse_record


class Perfect(Analyst):
    def __init__(self):
        super().__init__("perfect", Budget(1))
        self.solver, self.searches = Solver(load_game("gonnect", 3)), 0

    def analyse(self, board, budget=None):
        self.searches += 1
        board = board.copy()
        board.swap = False
        moves = self.solver.solve(board).moves
        ranked = sorted(moves, key=lambda move: -moves[move])
        candidates = tuple(Candidate(move, 1, moves[move], 0, (move,)) for move in ranked)
        return Analysis(ranked[0], moves[ranked[0]], 1, candidates)


def record_of(moves):
    return parse_record(moves, size=3)
