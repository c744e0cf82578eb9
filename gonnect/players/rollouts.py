"""The players `uct@N` and `rave@N`."""

import time

import numpy as np

from gonnect.games import Board, Game
from gonnect.players.player import Analysis, Analyst, Budget, Candidate, require_ongoing
from gonnect.players.rollout_search import RolloutTree, new_tree, run_rollouts
from gonnect.randomness import Seed, new_rng

MAX_ROLLOUTS = 2**24  # float32 counts no further.
_POINTS_PER_SLICE = 10_000  # Rollouts times points between looks at the clock: about a millisecond.


class RolloutPlayer(Analyst):
    def __init__(self, kind: str, budget: Budget, seed: Seed = None) -> None:
        super().__init__(f"{kind}@{budget}", budget, seed)
        self._use_rave = kind == "rave"

    def analyse(self, board: Board, budget: Budget | None = None) -> Analysis:
        tree = self._search(board, budget or self.budget)
        names, edges = board.game.move_names, _ranked(tree, tree.edges[0])
        candidates = tuple(
            Candidate(
                move=names[edge["move"]],
                visits=int(edge["visits"]),
                value=_value(edge) if edge["visits"] else None,
                prior=1 / len(edges),
                line=tuple(names[move] for move in _line(tree, edge)),
            )
            for edge in edges
        )
        return Analysis(
            candidates[0].move, _value(edges[0]), int(edges["visits"].sum()), candidates
        )

    def check(self, game: Game) -> None:
        self._search(Board(game.size, game.name), Budget(1))  # Loads the kernels.

    def _decide(self, board: Board, budget: Budget) -> tuple[str, float]:
        tree = self._search(board, budget)
        best = _ranked(tree, tree.edges[0])[0]
        return board.game.move_names[best["move"]], _value(best)

    def _search(self, board: Board, budget: Budget) -> RolloutTree:
        require_ongoing(board)
        game, state, deadline = board.game, board.state(), budget.deadline()
        tree, rng = new_tree(budget.visits, game.move_count), new_rng(self._random)
        left = budget.visits or MAX_ROLLOUTS
        is_timed = budget.seconds is not None or budget.stop is not None
        while left:
            count = min(left, (1 if is_timed else 100) * _POINTS_PER_SLICE // game.point_count)
            run_rollouts(
                game.rules, state, tree, count, self._use_rave, game.move_count, game.move_cap, rng
            )
            left = 0 if budget.stopped() or time.monotonic() >= deadline else left - count
        return tree


def _ranked(tree: RolloutTree, parent: np.void) -> np.ndarray:
    edges = tree.edges[parent["first"] : parent["first"] + parent["count"]]
    return edges[np.lexsort((-edges["wins"], -edges["visits"]))]


def _value(edge: np.void) -> float:
    return float(2 * edge["wins"] / edge["visits"] - 1)


def _line(tree: RolloutTree, edge: np.void) -> list[int]:
    moves = [int(edge["move"])]
    while edge["count"] and edge["visits"] > 10:
        edge = _ranked(tree, edge)[0]
        moves.append(int(edge["move"]))
    return moves
