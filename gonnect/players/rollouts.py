"""The players `uct@N` and `rave@N`."""

import threading
import time
from collections.abc import Iterator, Sequence

import numpy as np

from gonnect.games import Board, Game
from gonnect.players.player import Analysis, Analyst, Budget, Candidate, snapshot
from gonnect.players.rollout_search import RolloutTree, new_tree, run_rollouts
from gonnect.randomness import Seed, new_rng
from gonnect.system.threads import end_if_abandoned

MAX_ROLLOUTS = 2**24  # float32 counts no further.
_GLANCE_ROLLOUTS = 64, 1000
_POINTS_PER_SLICE = 2500  # Rollouts times points between looks at the clock: about a millisecond.


class RolloutPlayer(Analyst):
    forks_apart = True

    def __init__(self, kind: str, budget: Budget, seed: Seed = None) -> None:
        super().__init__(f"{kind}@{budget}", budget, seed)
        self._use_rave = kind == "rave"

    def analyse(self, board: Board, budget: Budget | None = None) -> Analysis:
        board = snapshot(board)
        return self._analysis(board, self._search(board, budget or self.budget))

    def analyse_live(
        self, board: Board, interval: float, stop: threading.Event
    ) -> Iterator[Analysis]:
        board = snapshot(board)
        tree = new_tree(None, board.game.move_count)
        while tree.edges[0]["visits"] < MAX_ROLLOUTS:
            yield self._analysis(board, self._search(board, Budget(None, interval, stop), tree))
            if stop.is_set():
                return

    def glance(self, boards: Sequence[Board]) -> list[float]:
        """The mean of all rollouts, since after so few the best move's is mostly luck."""
        budget = Budget(int(np.clip((self.budget.visits or MAX_ROLLOUTS) // 4, *_GLANCE_ROLLOUTS)))
        trees = (self._search(board, budget) for board in boards)
        moves = (_ranked(tree, tree.edges[0]) for tree in trees)
        return [float(2 * edges["wins"].sum() / edges["visits"].sum() - 1) for edges in moves]

    def check(self, game: Game) -> None:
        self.fork()._search(Board(game.size, game.name), Budget(1))  # Loads the kernels.

    def _decide(self, board: Board, budget: Budget) -> tuple[str, float]:
        tree = self._search(board, budget)
        best = _ranked(tree, tree.edges[0])[0]
        return board.game.move_names[best["move"]], _value(best)

    def _search(self, board: Board, budget: Budget, tree: RolloutTree | None = None) -> RolloutTree:
        board = snapshot(board)
        deadline, game, state = budget.deadline(), board.game, board.state()
        tree, rng = tree or new_tree(budget.visits, game.move_count), new_rng(self._random)
        left = min(budget.visits or MAX_ROLLOUTS, MAX_ROLLOUTS) - int(tree.edges[0]["visits"])
        is_timed = budget.seconds is not None or budget.stop is not None
        while left:
            end_if_abandoned()
            count = min(left, (1 if is_timed else 50) * _POINTS_PER_SLICE // game.point_count)
            run_rollouts(
                game.rules, state, tree, count, self._use_rave, game.move_count, game.move_cap, rng
            )
            left = 0 if budget.stopped() or time.monotonic() >= deadline else left - count
        return tree

    def _analysis(self, board: Board, tree: RolloutTree) -> Analysis:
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
        turn = self._turn_along(board, candidates[0].line)
        return Analysis(turn, _value(edges[0]), int(tree.edges[0]["visits"]), candidates)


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
