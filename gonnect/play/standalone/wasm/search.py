"""The search's kernels as C functions, for `static/engine/search.js`: one tree, leaf by leaf."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import carray, types

from gonnect.compiled import wide
from gonnect.play.standalone.wasm.exports import INT, Exports, pointer
from gonnect.search import merging, outcome, puct, tree
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import NONE, ROOT, Forest, Leaves


class _Search(NamedTuple):
    forest: Forest
    leaves: Leaves
    trails: np.ndarray
    slots: np.ndarray
    keys: np.ndarray
    rng: np.ndarray  # Only a root that explores would draw from it.


def search_exports(settings: SearchSettings) -> Exports:
    """Each takes the address of a `_Search`, which `plant` fills."""
    exports = Exports()
    new_forest, new_leaves = numba.njit(tree.new_forest), numba.njit(tree.new_leaves)
    new_trails, new_slots = numba.njit(puct.new_trails), numba.njit(merging.new_slots)

    @numba.njit
    def new_search(nodes: int, move_count: int) -> _Search:
        forest, leaves = new_forest(1, nodes, move_count), new_leaves(1, nodes, move_count)
        keys, rng = np.zeros(1, np.uint64), np.zeros(1, np.uint64)
        return _Search(forest, leaves, new_trails(leaves), new_slots(1, nodes), keys, rng)

    search = types.CPointer(numba.typeof(new_search(1, 1)))
    moves, floats, doubles = pointer("int16"), pointer("float32"), pointer("float64")

    @exports.add("plant", types.void(search, INT, INT))
    def _(at: Any, nodes: int, move_count: int) -> None:
        at[0] = new_search(wide(nodes), wide(move_count))
        tree.plant(at[0].forest, wide(0), wide(0), False)

    @exports.add("select", INT(search, INT, moves))
    def _(at: Any, budget: int, path: Any) -> int:
        """Write the moves to the next leaf and count them; or NONE, if the tree wants no leaf."""
        forest, leaves, trails = at[0][:3]
        forest.trees[0].budget = budget
        if puct.select(forest, settings, wide(1), leaves, trails) == 0:
            return NONE
        for step in range(leaves.depth[0]):
            path[step] = leaves.path[0, step]
        return leaves.depth[0]

    @exports.add("describe", types.void(search, INT, moves, INT))
    def _(at: Any, mover: int, legal: Any, count: int) -> None:
        leaves = at[0].leaves
        leaves.mover[0], leaves.move_count[0] = mover, count
        for index in range(count):
            leaves.moves[0, index] = legal[index]

    @exports.add("merge", INT(search, pointer("uint8"), INT))
    def _(at: Any, planes: Any, length: int) -> int:
        """Whether the leaf's position is in the tree already, and so needs no evaluation."""
        forest, leaves, trails, slots, keys, _ = at[0]
        if settings.merges:
            merging.name_leaves(forest, leaves, carray(planes, (wide(1), wide(length))), keys)
            merging.merge(forest, slots, leaves, trails[:1], keys)
        leaf = trails[0, leaves.depth[0]]
        return forest.nodes[0, leaf].home != leaf

    @exports.add("backUp", types.void(search, floats, types.float32))
    def _(at: Any, logits: Any, value: float) -> None:
        forest, leaves, trails, _, _, rng = at[0]
        leaves.value[0] = value
        rows = carray(logits, leaves.moves.shape)
        puct.back_up(forest, settings, leaves, trails[:1], rows, leaves.value, rng)

    @exports.add("visits", INT(search))
    def _(at: Any) -> int:
        return at[0].forest.nodes[0, ROOT].visits

    @exports.add("conclude", types.void(search, floats, doubles))
    def _(at: Any, weights: Any, found: Any) -> None:
        move_count = at[0].leaves.moves.shape[1]
        result = outcome.conclude(at[0].forest, wide(0), settings, carray(weights, move_count))
        found[0], found[1] = result.move, result.value
        found[2], found[3] = result.proof, result.proof_length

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
