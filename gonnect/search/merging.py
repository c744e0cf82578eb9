"""Finding the node at which another order of moves has already reached a position.

A position is known by its planes, its mover and the number of moves that led to it. With that
number no line can come round to itself, and a cap on a game's length falls on all ways alike.
"""

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.search.keys import key_of
from gonnect.search.tree import NONE, Forest, Leaves


def new_slots(trees: int, nodes: int) -> np.ndarray:
    """int32 (trees, nodes): by key, the newest home. Older ones follow through `slot_mate`."""
    return np.zeros((trees, nodes), np.int32)


@kernel
def name_leaves(forest: Forest, leaves: Leaves, rows: np.ndarray, keys: np.ndarray) -> None:
    """Fill uint64 (leaves,) from the planes of the games that go on, each as one of `rows`."""
    row = 0
    for leaf in range(len(keys)):
        if leaves.move_count[leaf]:
            moves_made = forest.trees[leaves.tree[leaf]].descents + leaves.depth[leaf]
            keys[leaf] = key_of(rows[row], 4 * moves_made + leaves.mover[leaf])
            row += 1


@kernel
def merge(
    forest: Forest, slots: np.ndarray, leaves: Leaves, trails: np.ndarray, keys: np.ndarray
) -> None:
    """Send each leaf to its position's home, or make it that home. Do so just before `back_up`."""
    for leaf in range(len(trails)):
        if leaves.move_count[leaf]:
            index, at = leaves.tree[leaf], trails[leaf, leaves.depth[leaf]]
            _file(forest, index, slots[index], at, keys[leaf])


@kernel
def refile(forest: Forest, index: int, slots: np.ndarray) -> None:
    """After a tree's nodes were renumbered."""
    nodes = forest.nodes[index, : forest.trees[index].nodes]
    for at in range(len(nodes)):
        slots[index, _slot(slots[index], nodes[at].key)] = NONE
    for at in range(len(nodes)):
        if nodes[at].key and nodes[at].home == at:
            _file(forest, index, slots[index], at, nodes[at].key)


@inline_kernel
def _file(forest: Forest, index: int, slots: np.ndarray, at: int, key: np.uint64) -> None:
    nodes, slot = forest.nodes[index], _slot(slots, key)
    first = slots[slot]
    # Slots are never cleared, so one may still point into an earlier tree.
    is_keyed = 0 <= first < forest.trees[index].nodes and nodes[first].key != 0
    if not is_keyed or _slot(slots, nodes[first].key) != slot:
        first = NONE
    home = first
    while home != NONE and nodes[home].key != key:
        home = nodes[home].slot_mate
    if home == NONE:
        home = slots[slot] = at
        nodes[at].slot_mate = first
    nodes[at].home, nodes[at].key = home, key


@inline_kernel
def _slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    return key % np.uint64(len(slots))
