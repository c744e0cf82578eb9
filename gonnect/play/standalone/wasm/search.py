"""The search's kernels as C functions, for `static/engine/search.js`: one tree, leaf by leaf."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import carray, types

from gonnect.compiled import wide
from gonnect.play.standalone.wasm.exports import INT, Exports, pointer
from gonnect.search import outcome, puct, tree
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import NONE, ROOT, Forest, Leaves


class _Search(NamedTuple):
    forest: Forest
    leaves: Leaves
    chosen: np.ndarray
    rng: np.ndarray  # Only a root that explores would draw from it.


def search_exports(settings: SearchSettings) -> Exports:
    """Each takes the address of a `_Search`, which `plant` fills."""
    exports = Exports()
    new_forest, new_leaves = numba.njit(tree.new_forest), numba.njit(tree.new_leaves)

    @numba.njit
    def new_search(nodes: int, move_count: int) -> _Search:
        forest, leaves = new_forest(1, nodes, move_count), new_leaves(1, nodes, move_count)
        return _Search(forest, leaves, np.zeros(1, np.int32), np.zeros(1, np.uint64))

    search = types.CPointer(numba.typeof(new_search(1, 1)))
    moves, floats, doubles = pointer("int16"), pointer("float32"), pointer("float64")

    @exports.add("plant", types.void(search, INT, INT))
    def _(at: Any, nodes: int, move_count: int) -> None:
        at[0] = new_search(wide(nodes), wide(move_count))
        tree.plant(at[0].forest, wide(0), wide(0), False)

    @exports.add("select", INT(search, INT, moves))
    def _(at: Any, budget: int, path: Any) -> int:
        """Write the moves to the next leaf and count them; or NONE, if the tree wants no leaf."""
        forest, leaves, chosen, _ = at[0]
        forest.trees[0].budget = budget
        if puct.select(forest, settings, wide(1), leaves, chosen) == 0:
            return NONE
        for step in range(leaves.depth[0]):
            path[step] = leaves.path[0, step]
        return leaves.depth[0]

    @exports.add("backUp", types.void(search, INT, moves, INT, floats, types.float32))
    def _(at: Any, mover: int, legal: Any, count: int, logits: Any, value: float) -> None:
        forest, leaves, chosen, rng = at[0]
        leaves.mover[0], leaves.move_count[0], leaves.value[0] = mover, count, value
        for index in range(count):
            leaves.moves[0, index] = legal[index]
        rows = carray(logits, leaves.moves.shape)
        puct.back_up(forest, settings, leaves, chosen, rows, leaves.value, rng)

    @exports.add("visits", INT(search))
    def _(at: Any) -> int:
        return at[0].forest.nodes[0, ROOT].visits

    @exports.add("conclude", types.void(search, floats, doubles))
    def _(at: Any, weights: Any, found: Any) -> None:
        move_count = at[0].leaves.moves.shape[1]
        result = outcome.conclude(at[0].forest, wide(0), settings, carray(weights, move_count))
        found[0], found[1], found[2] = result.move, result.value, result.proof

    @exports.add("keepNearBest", types.void(search, types.float64, floats))
    def _(at: Any, margin: float, weights: Any) -> None:
        move_count = at[0].leaves.moves.shape[1]
        outcome.keep_near_best(at[0].forest, wide(0), settings, margin, carray(weights, move_count))

    @exports.add("line", INT(search, INT, moves, INT, doubles))
    def _(at: Any, move: int, line: Any, most: int, found: Any) -> int:
        """Write the best play from a move of the root and count it; 0 if it was never visited."""
        nodes = at[0].forest.nodes[0]
        step = wide(nodes[ROOT].child)
        while step != NONE and nodes[step].move != move:
            step = nodes[step].sibling
        if step == NONE:
            return 0
        child, length = nodes[step], 0
        found[0], found[1] = child.visits, tree.sign(nodes[ROOT], child) * tree.mean_value(child)
        found[2] = child.prior
        while step != NONE and length < most:
            line[length] = nodes[step].move
            step, length = tree.best_child(nodes, step), length + 1
        return length

    return exports
