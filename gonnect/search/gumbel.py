"""Exploration at a Gumbel root: sampled candidates, sequential halving, completed Q as target."""

import math

import numpy as np

from gonnect import randomness
from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.search.settings import Gumbel
from gonnect.search.tree import (
    LOST,
    NONE,
    ROOT,
    Forest,
    bring_forward,
    mean_value,
    sign,
    try_next_edge,
)

VISIT_OFFSET = 50


@allocating_kernel
def draw_candidates(forest: Forest, index: int, rule: Gumbel, rng: np.ndarray) -> None:
    """Give nodes to moves drawn from the prior without replacement."""
    root = forest.nodes[index, ROOT]
    moves = forest.edge_moves[index, root.first_edge : root.first_edge + root.edges].copy()
    keys = np.empty(root.edges, np.float32)
    for edge in range(root.edges):
        prior = forest.edge_priors[index, root.first_edge + edge]
        keys[edge] = math.log(prior) + randomness.gumbel(rng)
    for _ in range(min(rule.candidates, root.edges, forest.trees[index].budget - 1)):
        drawn = keys.argmax()
        _try_move(forest, index, moves[drawn], keys[drawn])
        keys[drawn] = -np.inf


@inline_kernel
def _try_move(forest: Forest, index: int, move: int, key: float) -> None:
    root = forest.nodes[index, ROOT]
    edge = root.first_edge + root.tried
    while forest.edge_moves[index, edge] != move:
        edge += 1
    bring_forward(forest, index, root, edge)
    forest.nodes[index, try_next_edge(forest, index, ROOT)].gumbel = key


@kernel
def visits_due(candidates: int, simulations: int, done: int) -> int:
    """Under sequential halving, the visits that the next move to be visited has had so far."""
    phases = max(1, math.ceil(math.log2(candidates)))
    visits = 0
    while True:
        rounds = max(1, simulations // (phases * candidates))
        if done < rounds * candidates:
            return visits + done // candidates
        done -= rounds * candidates
        visits += rounds
        candidates = max(min(2, candidates), candidates // 2)


def batches_needed(candidates: int, visits: int) -> int:
    """For a search that puts each round in one batch, after the root's own."""
    simulations, due = visits - 1, visits_due.py_func  # type: ignore[attr-defined]
    return 2 + due(min(candidates, simulations), simulations, simulations - 1)


@inline_kernel
def _round(forest: Forest, index: int, ahead: int) -> int:
    """Of the root's next visit, or of one so far ahead. A round visits each survivor once."""
    root = forest.nodes[index, ROOT]
    done = root.visits - 1 + root.pending + ahead
    return visits_due(root.tried, forest.trees[index].budget - 1, done) if done >= 0 else NONE


@kernel
def must_wait(forest: Forest, index: int) -> bool:
    """A round's candidates have separate subtrees, so only the next round needs their answers."""
    nodes = forest.nodes[index]
    if nodes[ROOT].pending == 0 or nodes[ROOT].edges == 0:
        return nodes[ROOT].pending > 0
    due = _round(forest, index, 0)
    return due != _round(forest, index, -1) or _leader(nodes, 0.0, due, due) == NONE


@kernel
def next_candidate(forest: Forest, index: int, rule: Gumbel) -> int:
    nodes, due = forest.nodes[index], _round(forest, index, 0)
    root = nodes[ROOT]
    # The root has no noise of its own, so it keeps one scale of Q for the round, however batched.
    if due != _round(forest, index, -1):
        root.gumbel = _completion(nodes, rule)[1]
    best = _leader(nodes, float(root.gumbel), due, due)
    if best == NONE:  # Those that were due are proven to lose.
        best = _leader(nodes, float(root.gumbel), 0, root.visits)
    return best if best != NONE else try_next_edge(forest, index, ROOT)


@kernel
def winner(nodes: np.ndarray, rule: Gumbel) -> int:
    """The best of the most visited candidates that are not proven to lose, or NONE."""
    most, at = 1, nodes[ROOT].child
    while at != NONE:
        if sign(nodes[ROOT], nodes[at]) * nodes[at].proof != LOST:
            most = max(most, nodes[at].visits)
        at = nodes[at].sibling
    return _leader(nodes, _completion(nodes, rule)[1], most, most)


@kernel
def _leader(nodes: np.ndarray, weight: float, least_visits: int, most_visits: int) -> int:
    """Of the candidates that wait for no answer. A unit of Q is worth `weight` logits."""
    root = nodes[ROOT]
    best, best_score, at = NONE, -math.inf, root.child
    while at != NONE:
        child = nodes[at]
        is_free = child.pending == 0 and sign(root, child) * child.proof != LOST
        if is_free and least_visits <= child.visits <= most_visits:
            value = sign(root, child) * mean_value(child) if child.visits else 0.0
            if child.gumbel + weight * value > best_score:
                best, best_score = at, child.gumbel + weight * value
        at = child.sibling
    return best


@kernel
def _completion(nodes: np.ndarray, rule: Gumbel) -> tuple[float, float]:
    """The value that stands in for unvisited moves, and the logits that a unit of Q is worth."""
    root = nodes[ROOT]
    low, high, most = math.inf, -math.inf, 0
    visited_prior = weighted_value = 0.0
    visited, at = 0, root.child
    while at != NONE:
        child = nodes[at]
        if child.visits:
            value = sign(root, child) * mean_value(child)
            low, high, most = min(low, value), max(high, value), max(most, child.visits)
            visited_prior += child.prior
            weighted_value += child.prior * value
            visited += 1
        at = child.sibling
    mixed = float(root.value)
    if visited:
        mixed = (mixed + (root.visits - 1) * weighted_value / visited_prior) / root.visits
    if visited < root.edges:
        low, high = min(low, mixed), max(high, mixed)
    spread = max(high - low, rule.least_spread, 1e-6)
    return mixed, (VISIT_OFFSET + most) * rule.value_scale / spread


@kernel
def write_target(forest: Forest, index: int, rule: Gumbel, target: np.ndarray) -> None:
    """prior · exp(σ(completed Q)), up to a constant."""
    nodes = forest.nodes[index]
    root = nodes[ROOT]
    untried_value, weight = _completion(nodes, rule)
    for edge in range(root.first_edge, root.first_edge + root.edges):
        target[forest.edge_moves[index, edge]] = forest.edge_priors[index, edge]
    at = root.child
    while at != NONE:
        child = nodes[at]
        if child.visits:
            advantage = sign(root, child) * mean_value(child) - untried_value
            target[child.move] *= math.exp(min(max(weight * advantage, -50.0), 50.0))
        at = child.sibling
