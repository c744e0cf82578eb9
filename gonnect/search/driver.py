"""The one place where Python takes part in a search: it alternates the compiled phases."""

import copy
import time
from collections.abc import Callable
from typing import Self

import numpy as np

from gonnect.randomness import Seed, new_rng
from gonnect.search import merging, outcome, puct, reuse, tree
from gonnect.search.evaluator import Evaluator
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import ROOT, Leaves, new_forest, new_leaves
from gonnect.system.threads import Turns

Follow = Callable[[Leaves, int, np.ndarray], int]
"""The game's phase: fill in so many leaves, observe the unfinished, and return how many."""


class Search:
    """Many trees that grow together, one evaluator batch at a time."""

    def __init__(
        self,
        follow: Follow,
        evaluator: Evaluator,
        *,
        trees: int,
        nodes: int,
        move_count: int,
        settings: SearchSettings | None = None,
        seed: Seed = None,
    ) -> None:
        self.forest = new_forest(trees, nodes, move_count)
        self._slots = merging.new_slots(trees, nodes)
        self.settings = settings or SearchSettings()
        self.rng = new_rng(seed)
        self._turns, self._sizes = Turns(), (nodes, move_count)
        self._equip(follow, evaluator)

    def _equip(self, follow: Follow, evaluator: Evaluator) -> None:
        self._follow, self.evaluator = follow, evaluator
        self.simulations = self._count = 0
        self._leaves = new_leaves(len(evaluator.planes), *self._sizes)
        self._trails = puct.new_trails(self._leaves)
        self._keys = np.zeros(len(evaluator.planes), np.uint64)

    def twin(self, follow: Follow, evaluator: Evaluator) -> Self:
        """For another thread to `submit` and `receive` on the same trees. They take turns there."""
        other = copy.copy(self)
        other._equip(follow, evaluator)
        return other

    def start(self, index: int, visits: int, *, explores: bool = False) -> None:
        """Begin anew in one tree. A root that `explores` follows the root rule."""
        tree.plant(self.forest, index, visits, explores)

    def allow(self, index: int | slice, visits: int) -> None:
        """Change the visits at which trees are finished."""
        self.forest.trees["budget"][index] = visits

    def visits(self, index: int) -> int:
        return int(self.forest.nodes["visits"][index, ROOT])

    def allow_more(self, index: int, more: int, most: int) -> bool:
        """Allow a tree `more` visits than it has, up to `most`. False if it is finished still."""
        with self._turns.lock:
            self.allow(index, min(most, self.visits(index) + more))
            return not puct.is_finished(self.forest, index, self.settings)

    def descend(self, index: int, move: int) -> bool:
        """Keep what a tree knows of the position after `move`. False if it knows nothing."""
        is_known = reuse.descend(self.forest, index, move)
        if is_known and self.settings.merges:
            merging.refile(self.forest, index, self._slots)
        return is_known

    def submit(self, width: int = 1) -> int:
        """Send up to `width` leaves of each unfinished tree to the evaluator; return how many."""
        if width * np.count_nonzero(self.forest.trees["budget"]) > len(self._keys):
            raise ValueError(f"{width} leaves a tree do not fit a batch of {len(self._keys)}")
        with self._turns.lock:
            self._count = puct.select(self.forest, self.settings, width, self._leaves, self._trails)
        if self._count:
            planes = self.evaluator.planes
            rows = self._follow(self._leaves, self._count, planes.reshape(*planes.shape[:2], -1))
            if self.settings.merges:
                flat, keys = planes.reshape(len(planes), -1), self._keys[: self._count]
                merging.name_leaves(self.forest, self._leaves, flat, keys)
            self.evaluator.submit(rows)
        return self._count

    def receive(self) -> float:
        """Back up the batch that was submitted. Returns the seconds spent waiting for it."""
        if not self._count:
            return 0.0
        started = time.perf_counter()
        logits, values = self.evaluator.wait()
        waited = time.perf_counter() - started
        trails = self._trails[: self._count]
        with self._turns.lock:
            if self.settings.merges:
                merging.merge(self.forest, self._slots, self._leaves, trails, self._keys)
            puct.back_up(self.forest, self.settings, self._leaves, trails, logits, values, self.rng)
        self.simulations += self._count
        self._count = 0
        return waited

    def run(self, width: int = 1) -> None:
        """Search until every tree is finished."""
        while self.submit(width):
            self.receive()

    def conclude(self, index: int) -> tuple[outcome.Result, np.ndarray]:
        """A tree's result, and float32 (moves,) weights for its moves."""
        weights = np.empty(self._leaves.moves.shape[1], np.float32)
        return outcome.conclude(self.forest, index, self.settings, weights), weights

    def keep_near_best(self, index: int, margin: float, weights: np.ndarray) -> None:
        outcome.keep_near_best(self.forest, index, self.settings, margin, weights)

    def lines(self, index: int) -> list[outcome.Line]:
        return outcome.lines(self.forest, index)
