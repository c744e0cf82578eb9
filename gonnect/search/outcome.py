"""What a finished search says: the best move, its value, and the policy to learn."""

from typing import NamedTuple

import numpy as np

from gonnect.compiled import kernel
from gonnect.search import dirichlet, gumbel
from gonnect.search.tree import (
    LOST,
    NONE,
    ROOT,
    UNPROVEN,
    WON,
    Forest,
    Policy,
    mean_value,
    sign,
)


@kernel
def best_child(nodes: np.ndarray, parent: int) -> int:
    """The shortest proven win, else the most visited move, else the longest loss, or NONE.

    A proven loss is only chosen when there is no untried move.
    """
    node = nodes[parent]
    best, best_rank, at = NONE, (LOST - 1, 0, 0.0), node.child
    while at != NONE:
        child = nodes[at]
        proof = sign(node, child) * child.proof
        if child.visits and (proof != LOST or node.tried == node.edges):
            merit = child.visits if proof == UNPROVEN else -proof * child.proof_length
            rank = (proof, merit, sign(node, child) * child.total / child.visits)
            if rank > best_rank:
                best, best_rank = at, rank
        at = child.sibling
    return best


@kernel
def conclude(forest: Forest, index: int, policy: Policy, target: np.ndarray) -> tuple[int, float]:
    """Return the best move and its value, and write weights for the moves to float32 (moves,).

    The value is the best move's, since the root's mean is dragged down by what was explored.
    """
    nodes = forest.nodes[index]
    root = nodes[ROOT]
    is_gumbel = gumbel.applies(forest.trees[index], policy) and root.proof == UNPROVEN
    best = gumbel.winner(nodes, policy) if is_gumbel else best_child(nodes, ROOT)
    target[:] = 0
    if best == NONE:  # No move was visited, or all that were lose: the prior decides.
        untried = root.first_edge + root.tried
        first = untried if root.tried < root.edges else root.first_edge
        for edge in range(first, root.first_edge + root.edges):
            target[forest.edge_moves[index, edge]] = forest.edge_priors[index, edge]
        return int(forest.edge_moves[index, first]), mean_value(root)
    if root.proof == WON:
        target[nodes[best].move] = 1
    elif is_gumbel:
        gumbel.write_target(forest, index, policy, target)
    else:
        dirichlet.write_target(forest, index, policy, best, target)
    return int(nodes[best].move), sign(root, nodes[best]) * mean_value(nodes[best])


@kernel
def keep_near_best(forest: Forest, index: int, margin: float, weights: np.ndarray) -> None:
    """Zero the weights of moves with under a third of the best's, or worth `margin` less."""
    nodes = forest.nodes[index]
    least = max(weights) / 3
    for move in range(len(weights)):
        weights[move] *= weights[move] >= least
    best = best_child(nodes, ROOT)
    at = nodes[ROOT].child if best != NONE else NONE
    while at != NONE:
        value = sign(nodes[ROOT], nodes[at]) * mean_value(nodes[at])
        if value < sign(nodes[ROOT], nodes[best]) * mean_value(nodes[best]) - margin:
            weights[nodes[at].move] = 0
        at = nodes[at].sibling


class Line(NamedTuple):
    """One move of the root, and the best play after it."""

    moves: list[int]
    visits: int
    value: float
    prior: float
    proven: bool


def lines(forest: Forest, index: int, length: int = 16) -> list[Line]:
    """Every legal move of the root. Those never visited have the value NaN."""
    nodes, found = forest.nodes[index], {}
    first = nodes[ROOT]["first_edge"]
    for edge in range(first, first + nodes[ROOT]["edges"]):
        move, prior = int(forest.edge_moves[index, edge]), float(forest.edge_priors[index, edge])
        found[move] = Line([move], 0, np.nan, prior, False)
    at = nodes[ROOT]["child"]
    while at != NONE:
        child, step = nodes[at], at
        moves: list[int] = []
        while step != NONE and len(moves) < length:
            moves.append(int(nodes[step]["move"]))
            step = best_child(nodes, int(step))
        value = sign(nodes[ROOT], child) * mean_value(child)
        found[moves[0]] = Line(
            moves, int(child["visits"]), value, float(child["prior"]), bool(child["proof"])
        )
        at = child["sibling"]
    return list(found.values())
