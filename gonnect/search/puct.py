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
    sign,
    try_next_edge,
)
from gonnect.search.values import count_visit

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


def new_trails(leaves: Leaves) -> np.ndarray:
    """int32 (rows, depth + 1): the nodes from the root to each leaf, and to each collision."""
    batch, depth = leaves.path.shape
    return np.zeros((2 * batch + 1, depth + 1), np.int32)


@kernel
def select(
    forest: Forest, settings: SearchSettings, width: int, leaves: Leaves, trails: np.ndarray
) -> int:
    """Pick up to `width` leaves in each unfinished tree, and count them.

    A root that draws candidates takes a whole round of them, if the batch has rows to spare.
    """
    count = 0
    for index in range(len(forest.trees)):
        nodes = forest.nodes[index]
        found = collisions = 0
        spare = len(leaves.tree) - count - width * (len(forest.trees) - 1 - index)
        most = max(width, spare) if root.draws_candidates(forest, index, settings) else width
        while found < most and collisions <= width and not is_finished(forest, index, settings):
            if nodes[ROOT].visits + found >= forest.trees[index].budget:
                break
            if root.must_wait(forest, index, settings):
                break
            trail = trails[count]
            depth = _find_leaf(forest, index, settings, leaves.path[count], trail)
            leaf = nodes[trail[depth]]
            if leaf.visits > 0:  # A known end of the game, which needs no evaluation.
                count_visit(nodes, trail[: depth + 1], settings)
            elif leaf.pending > 1:  # Its extra virtual loss steers the next try elsewhere.
                collisions += 1
                for step in range(depth + 1):
                    trails[-collisions, step] = trail[step]
            else:
                leaves.tree[count], leaves.depth[count] = index, depth
                count += 1
                found += 1
        for row in range(-collisions, 0):
            _lift_collision(nodes, trails[row])
    return count


@inline_kernel
def _lift_collision(nodes: np.ndarray, trail: np.ndarray) -> None:
    for at in trail:
        nodes[at].pending -= 1
        if nodes[at].visits == 0:
            break


@inline_kernel
def _find_leaf(
    forest: Forest, index: int, settings: SearchSettings, path: np.ndarray, trail: np.ndarray
) -> int:
    """Write the moves and the nodes on the way to a leaf, and return its depth."""
    nodes = forest.nodes[index]
    at = depth = 0
    while True:
        trail[depth], home = at, nodes[nodes[at].home]
        if home.edges == 0 or home.proof != UNPROVEN or depth == len(path):
            nodes[at].pending += 1
            return depth
        child = root.next_child(forest, index, settings) if at == ROOT else NONE
        if child == NONE:
            child = _best_child(forest, index, nodes[at].home, nodes[at].pending, settings.puct)
        nodes[at].pending += 1
        at = child
        path[depth] = nodes[at].move
        depth += 1


@inline_kernel
def _best_child(forest: Forest, index: int, at: int, pending: int, puct: Puct) -> int:
    nodes = forest.nodes[index]
    node = nodes[at]
    exploration = puct.c * math.sqrt(node.arrivals + pending)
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
    trails: np.ndarray,
    logits: np.ndarray,
    values: np.ndarray,
    rng: np.ndarray,
) -> None:
    """Take in a batch. The evaluator's rows are those leaves whose game goes on, in order."""
    row = 0
    for leaf in range(len(trails)):
        index, trail = leaves.tree[leaf], trails[leaf, : leaves.depth[leaf] + 1]
        nodes, at = forest.nodes[index], trail[-1]
        node = nodes[at]
        node.mover = leaves.mover[leaf]
        if leaves.move_count[leaf] == 0:
            node.value = leaves.value[leaf]
            node.proof = int(node.value)
        else:
            # ONNX Runtime's tanh can round to just over 1.
            node.value = 0.0 if math.isnan(values[row]) else min(max(values[row], -1.0), 1.0)
            moves = leaves.moves[leaf, : leaves.move_count[leaf]]
            if node.home == at:
                _expand(forest, index, at, moves, logits[row], settings.sharpness)
            row += 1
            if at == ROOT:
                root.prepare(forest, index, settings, rng)
        count_visit(nodes, trail, settings)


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
