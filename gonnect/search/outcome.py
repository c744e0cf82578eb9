"""What a finished search says: the best move, its value, and the policy to learn."""

import math
from typing import NamedTuple

import numpy as np

from gonnect.compiled import kernel, wide
from gonnect.search.root import decide, draws_candidates
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import NONE, ROOT, UNPROVEN, Forest, best_child, mean_value, sign

LEAST_RIVAL_VISITS = 8


class Result(NamedTuple):
    """For the root's mover."""

    move: int
    value: float
    """The best move's, since the root's mean is dragged down by what was explored."""
    visits: int
    proof: int
    """1 for a proven win, -1 for a proven loss, else 0."""
    proof_length: int
    is_target: bool
    """Whether the weights are worth learning: the root explored, and had a choice."""
    is_sampled: bool
    """Whether `move` is already drawn at random by its weight."""


@kernel
def conclude(forest: Forest, index: int, settings: SearchSettings, weights: np.ndarray) -> Result:
    """Also write the moves' weights, which sum to no set figure, to float32 (moves,)."""
    nodes = forest.nodes[index]
    root = nodes[ROOT]
    weights[:] = 0
    best = decide(forest, index, settings, weights)
    if best == NONE:  # No move was visited, or all that were lose: the prior decides.
        untried = root.first_edge + root.tried
        first = untried if root.tried < root.edges else root.first_edge
        for edge in range(first, root.first_edge + root.edges):
            weights[forest.edge_moves[index, edge]] = forest.edge_priors[index, edge]
        move, value = forest.edge_moves[index, first], mean_value(root)
    else:
        if not forest.trees[index].explores:
            best = _surest(nodes, best, settings.caution)
        move, value = nodes[best].move, sign(root, nodes[best]) * mean_value(nodes[best])
    return Result(
        wide(move),
        value,
        root.visits,
        root.proof,
        root.proof_length,
        forest.trees[index].explores and root.edges > 1,
        draws_candidates(forest, index, settings),
    )


@kernel
def _surest(nodes: np.ndarray, most_visited: int, caution: float) -> int:
    """Of that child and its rivals, the one whose value has the highest lower bound."""
    if caution == 0 or most_visited == NONE or nodes[ROOT].proof != UNPROVEN:
        return most_visited
    least = max(LEAST_RIVAL_VISITS, nodes[most_visited].visits / 5)
    best, best_bound, at = most_visited, -math.inf, nodes[ROOT].child
    while at != NONE:
        child = nodes[at]
        if child.visits >= least and child.proof == UNPROVEN:
            bound = sign(nodes[ROOT], child) * mean_value(child) - caution / math.sqrt(child.visits)
            if bound > best_bound:
                best, best_bound = at, bound
        at = child.sibling
    return best


@kernel
def keep_near_best(
    forest: Forest, index: int, settings: SearchSettings, margin: float, weights: np.ndarray
) -> None:
    """Zero the weights of moves with under a third of the best's, or worth `margin` less."""
    nodes = forest.nodes[index]
    best = _surest(nodes, best_child(nodes, ROOT), settings.caution)
    least = (max(weights) if best == NONE else weights[nodes[best].move]) / 3
    for move in range(len(weights)):
        weights[move] *= weights[move] >= least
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
