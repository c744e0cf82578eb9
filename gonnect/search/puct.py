"""The tree's two phases of a batch: select leaves by PUCT, then expand them and back up."""

import math

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.search import root
from gonnect.search.settings import Puct, SearchSettings
from gonnect.search.tree import (
    LOST,
    NONE,
    ROOT,
    UNPROVEN,
    Forest,
    Leaves,
    bring_best_forward,
    prove,
    sign,
    try_next_edge,
)

LEAST_LOGIT = -30.0  # Below the best legal move's. It keeps every prior above zero.


@inline_kernel
def is_finished(forest: Forest, index: int, settings: SearchSettings) -> bool:
    tree, top = forest.trees[index], forest.nodes[index, ROOT]
    is_full = tree.nodes == forest.nodes.shape[1]
    return (
        tree.budget == 0
        or top.visits >= tree.budget
        or top.proof != UNPROVEN
        or (settings.skips_forced and top.edges == 1)
        or (is_full and not root.draws_candidates(forest, index, settings))
    )


@kernel
def select(
    forest: Forest, settings: SearchSettings, width: int, leaves: Leaves, chosen: np.ndarray
) -> int:
    """Pick up to `width` leaves in each unfinished tree, their nodes in `chosen`; count them."""
    count = 0
    for index in range(len(forest.trees)):
        nodes = forest.nodes[index]
        found = collisions = 0
        while found < width and collisions <= width and not is_finished(forest, index, settings):
            if nodes[ROOT].visits + found >= forest.trees[index].budget:
                break
            at, depth = _find_leaf(forest, index, settings, leaves.path[count])
            if nodes[at].visits > 0:  # A known end of the game, which needs no evaluation.
                _add_value(nodes, at, nodes[at].value, 1)
            elif nodes[at].pending > 1:  # Its extra virtual loss steers the next try elsewhere.
                collisions += 1
            else:
                chosen[count], leaves.tree[count], leaves.depth[count] = at, index, depth
                count += 1
                found += 1
    return count


@inline_kernel
def _find_leaf(
    forest: Forest, index: int, settings: SearchSettings, path: np.ndarray
) -> tuple[int, int]:
    nodes = forest.nodes[index]
    at = depth = 0
    while nodes[at].edges > 0 and nodes[at].proof == UNPROVEN and depth < len(path):
        child = root.next_child(forest, index, settings) if at == ROOT else NONE
        if child == NONE:
            child = _best_child(forest, index, at, settings.puct)
        nodes[at].pending += 1
        at = child
        path[depth] = nodes[at].move
        depth += 1
    nodes[at].pending += 1
    return at, depth


@inline_kernel
def _best_child(forest: Forest, index: int, at: int, puct: Puct) -> int:
    nodes = forest.nodes[index]
    node = nodes[at]
    exploration = puct.c * math.sqrt(node.visits + node.pending)
    best, best_score, tried_prior = NONE, -math.inf, 0.0
    other = node.child
    while other != NONE:
        child = nodes[other]
        tried_prior += child.prior
        if sign(node, child) * child.proof != LOST:
            visits = child.visits + child.pending
            score = (sign(node, child) * child.total - child.pending) / visits
            score += exploration * child.prior / (1 + visits)
            if score > best_score:
                best, best_score = other, score
        other = child.sibling
    if node.tried < node.edges:
        score = node.total / node.visits - puct.first_play_reduction * math.sqrt(tried_prior)
        score += exploration * forest.edge_priors[index, node.first_edge + node.tried]
        if best == NONE or score > best_score:
            return try_next_edge(forest, index, at)
    return best if best != NONE else node.child


@kernel
def back_up(
    forest: Forest,
    settings: SearchSettings,
    leaves: Leaves,
    chosen: np.ndarray,
    logits: np.ndarray,
    values: np.ndarray,
    rng: np.ndarray,
) -> None:
    """Take in a batch. The evaluator's rows are those leaves whose game goes on, in order."""
    row = 0
    for leaf in range(len(chosen)):
        index, at = leaves.tree[leaf], chosen[leaf]
        nodes = forest.nodes[index]
        node = nodes[at]
        node.mover = leaves.mover[leaf]
        if leaves.move_count[leaf] == 0:
            node.value = leaves.value[leaf]
            node.proof = int(node.value)
        else:
            # ONNX Runtime's tanh can round to just over 1.
            node.value = 0.0 if math.isnan(values[row]) else min(max(values[row], -1.0), 1.0)
            moves = leaves.moves[leaf, : leaves.move_count[leaf]]
            _expand(forest, index, at, moves, logits[row], settings.sharpness)
            row += 1
            if at == ROOT:
                root.prepare(forest, index, settings, rng)
        _add_value(nodes, at, node.value, node.pending)
        while nodes[at].proof != UNPROVEN and at != ROOT and prove(nodes, nodes[at].parent):
            at = nodes[at].parent


@inline_kernel
def _expand(
    forest: Forest, index: int, at: int, moves: np.ndarray, logits: np.ndarray, sharpness: float
) -> None:
    tree, node = forest.trees[index], forest.nodes[index, at]
    node.first_edge, node.edges = tree.edges, len(moves)
    tree.edges += len(moves)
    edge_moves = forest.edge_moves[index, node.first_edge : tree.edges]
    priors = forest.edge_priors[index, node.first_edge : tree.edges]
    top = np.float32(-np.inf)
    for edge in range(len(moves)):
        edge_moves[edge] = moves[edge]
        priors[edge] = logits[np.uint16(moves[edge])]
        top = priors[edge] if priors[edge] > top else top
    total = np.float32(0)
    for edge in range(len(priors)):
        gap = (priors[edge] - top) * np.float32(sharpness)
        priors[edge] = math.exp(gap if gap > LEAST_LOGIT else np.float32(LEAST_LOGIT))
        total += priors[edge]
    for edge in range(len(priors)):
        priors[edge] /= total
    bring_best_forward(forest, index, node)


@inline_kernel
def _add_value(nodes: np.ndarray, leaf: int, value: float, tries: int) -> None:
    """Count a visit from a leaf up to the root, and lift the virtual losses of so many tries."""
    at = leaf
    while at != NONE:
        node = nodes[at]
        node.total += sign(node, nodes[leaf]) * value
        node.visits += 1
        node.pending -= tries
        at = node.parent
