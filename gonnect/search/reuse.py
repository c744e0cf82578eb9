"""Keeping what a tree knows when a move is made."""

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel
from gonnect.search.tree import NONE, ROOT, Forest, Record, prove, take_from_home


@allocating_kernel
def descend(forest: Forest, index: int, move: int) -> bool:
    """Make the child reached by `move` the root, and free the rest. False if there is none."""
    tree, nodes = forest.trees[index], forest.nodes[index]
    root = nodes[ROOT].child
    while root != NONE and nodes[root].move != move:
        root = nodes[root].sibling
    if root == NONE or nodes[nodes[root].home].edges == 0:
        return False
    for at in range(tree.nodes):
        take_from_home(nodes, at)
    old = nodes[: tree.nodes].copy()
    moves = forest.edge_moves[index, : tree.edges].copy()
    priors = forest.edge_priors[index, : tree.edges].copy()
    # A position's home may be among the freed. The first node to be kept takes its place.
    new_homes = np.full(tree.nodes, NONE, np.int32)
    nodes[ROOT] = old[root]
    nodes[ROOT].parent = nodes[ROOT].sibling = NONE
    tree.nodes, tree.edges, at = 1, 0, ROOT
    while at < tree.nodes:
        node, old_home = nodes[at], nodes[at].home
        node.child, node.edges, node.tried = NONE, 0, 0
        if new_homes[old_home] == NONE:
            new_homes[old_home] = at
            _keep_edges(forest, index, node, old[old_home], moves, priors)
            _keep_children(forest, index, at, old, old[old_home].child)
        node.home = new_homes[old_home]
        at += 1
    nodes[ROOT].total *= nodes[ROOT].arrivals / nodes[ROOT].visits
    nodes[ROOT].visits = nodes[ROOT].arrivals
    prove(nodes, ROOT)  # Its children may have been proved by way of other moves.
    tree.descents += 1
    return True


@inline_kernel
def _keep_edges(
    forest: Forest, index: int, node: Record, home: Record, moves: np.ndarray, priors: np.ndarray
) -> None:
    tree = forest.trees[index]
    for edge in range(home.edges):
        forest.edge_moves[index, tree.edges + edge] = moves[home.first_edge + edge]
        forest.edge_priors[index, tree.edges + edge] = priors[home.first_edge + edge]
    node.first_edge, node.edges, node.tried = tree.edges, home.edges, home.tried
    node.arrivals = home.arrivals
    tree.edges += home.edges


@inline_kernel
def _keep_children(forest: Forest, index: int, parent: int, old: np.ndarray, child: int) -> None:
    tree, nodes = forest.trees[index], forest.nodes[index]
    if child != NONE:
        nodes[parent].child = tree.nodes
    while child != NONE:
        at = tree.nodes
        nodes[at] = old[child]
        child = old[child].sibling
        nodes[at].parent, nodes[at].sibling = parent, NONE if child == NONE else at + 1
        tree.nodes += 1
