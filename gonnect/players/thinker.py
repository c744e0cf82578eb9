"""Searches of boards by a network: many at once, or one with its tree kept between moves."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from gonnect.games import Board, Game
from gonnect.games.batch import Roots
from gonnect.inference.cpu import EvaluatorFactory
from gonnect.players.player import Budget
from gonnect.search import Search
from gonnect.search.cache import CachedEvaluator
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import node_bytes
from gonnect.system.threads import end_if_abandoned, in_threads

MAX_BYTES = 512 << 20  # For one player's trees. A search that fills them stops there.
MAX_TREES = 128
MAX_WIDTH = 16
MAX_THREADS = 8  # Unless more are asked for. Python's part of a batch soon keeps them waiting.
MAX_VISITS = 2**31 - 1
_CACHED_LOGITS = 1 << 23  # 32 MB


class Thinker:
    """Trees, and for each the symmetry under which it sees its board."""

    def __init__(
        self, game: Game, evaluators: EvaluatorFactory, settings: SearchSettings, visits: int | None
    ) -> None:
        """With `visits`, for many boards and that budget. Without, for one and any."""
        most = MAX_BYTES // node_bytes(game.move_count)
        # A full tree ends its search, so a spare node lets a lone root be evaluated.
        self.nodes = min(most, (visits or most) + 1)
        self.trees = min(MAX_TREES, most // self.nodes)
        self.game, self.visits = game, visits
        self.symmetries = np.zeros(self.trees, int)
        self._roots = Roots(game, self.trees, takes_wins=True)
        self._last: Board | None = None
        self._new_network = partial(evaluators, game, max(self.trees, MAX_WIDTH))
        network, answers = self._new_network(), _CACHED_LOGITS // game.move_count
        self._cache = CachedEvaluator(network, game.move_count, answers)
        self.search = Search(
            self._roots.follow,
            network if visits else self._cache,
            trees=self.trees,
            nodes=self.nodes,
            move_count=game.move_count,
            settings=settings,
        )
        self._twins: list[Search] = []

    def think_many(self, boards: Sequence[Board], random: np.random.Generator) -> None:
        """Search up to `trees` boards, one leaf of each to a batch."""
        self.search.allow(slice(None), 0)
        self.symmetries = random.integers(len(self.game.symmetries), size=len(boards))
        for index, board in enumerate(boards):
            self._roots.states[index] = board.state(self.symmetries[index])
            self.search.start(index, self.visits or self.nodes)
        while self.search.submit():
            self.search.receive()
            end_if_abandoned()

    def think(
        self,
        board: Board,
        budget: Budget,
        deadline: float,
        random: np.random.Generator,
        threads: int = 1,
    ) -> None:
        """Search one board, filling batches by virtual loss. Visits kept from before count."""
        search, limit = self.search, min(budget.visits or MAX_VISITS, MAX_VISITS)
        # A tree with more visits than the budget would make a weak level play like a strong one.
        if not self._reuse(board) or search.visits(0) > limit:
            self.symmetries[0] = random.integers(len(self.game.symmetries))
            search.start(0, 0)
        self._last = None  # An interrupted batch leaves the tree unfit for reuse.
        self._roots.states[0] = board.state(self.symmetries[0])
        # Batches in flight are not yet visits, so one thread makes the last ones alone.
        in_flight = MAX_WIDTH * threads
        stages = [(1, min(limit, in_flight)), (threads, limit - in_flight)] if threads > 1 else []
        for count, visits in *stages, (1, limit):
            grow = partial(_grow, budget=budget, deadline=deadline, visits=visits, threads=count)
            jobs = [partial(grow, each) for each in self._searches(count)]
            if not all(in_threads(jobs) if count > 1 else [jobs[0]()]):
                break
        self._last = board.copy()

    def _searches(self, count: int) -> list[Search]:
        while len(self._twins) < count - 1:
            evaluator = self._cache.twin(self._new_network())
            self._twins.append(self.search.twin(self._roots.twin().follow, evaluator))
        return [self.search, *self._twins[: count - 1]]

    def _reuse(self, board: Board) -> bool:
        moves = board.moves_since(self._last) if self._last else None
        mapping = self.game.symmetries[self.symmetries[0]]
        return moves is not None and all(self.search.descend(0, mapping[m]) for m in moves)


def _grow(search: Search, *, budget: Budget, deadline: float, visits: int, threads: int) -> bool:
    """Grow the first tree to so many visits, or as far as it goes. False if time is up."""
    started = time.monotonic()
    # Visits to a known draw fill no batch, so only this limit returns them to the clock.
    while search.allow_more(0, 4 * MAX_WIDTH * threads, visits):
        # Wide batches in a small tree would spend its few visits blindly.
        search.submit(min(MAX_WIDTH, 1 + search.visits(0) // (8 * threads)))
        search.receive()
        end_if_abandoned()
        now = time.monotonic()
        if budget.stopped() or now + (now - started) >= deadline:
            return False
        started = now
    return True
