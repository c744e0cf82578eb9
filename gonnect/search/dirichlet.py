"""Exploration at a PUCT root: Dirichlet noise, and forced visits that the target leaves out."""

import math

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.randomness import gamma
from gonnect.search.settings import Dirichlet, Puct
from gonnect.search.tree import (
    LOST,
    NONE,
    ROOT,
    Forest,
    Record,
    bring_best_forward,
    mean_value,
    sign,
)


@allocating_kernel
def add_noise(forest: Forest, index: int, rule: Dirichlet, rng: np.ndarray) -> None:
    root = forest.nodes[index, ROOT]
    noise = np.empty(root.edges)
    for edge in range(root.edges):
        noise[edge] = gamma(rng, rule.noise_concentration / root.edges)
    scale = rule.noise_weight / max(noise.sum(), 1e-300)
    priors = forest.edge_priors[index, root.first_edge :]
    for edge in range(root.edges):
        priors[edge] = (1 - rule.noise_weight) * priors[edge] + scale * noise[edge]
    bring_best_forward(forest, index, root)


@inline_kernel
def _forced_visits(root: Record, child: Record, rule: Dirichlet) -> int:
    return int(math.sqrt(rule.forced_playouts * child.prior * root.visits))


@inline_kernel
def forced_child(nodes: np.ndarray, rule: Dirichlet) -> int:
    """One that is short of its forced visits, or NONE."""
    root, at = nodes[ROOT], nodes[ROOT].child
    while at != NONE:
        child = nodes[at]
        is_short = child.visits + child.pending < _forced_visits(root, child, rule)
        if is_short and sign(root, child) * child.proof != LOST:
            break
        at = child.sibling
    return at


@kernel
def write_target(
    forest: Forest, index: int, puct: Puct, rule: Dirichlet, best: int, target: np.ndarray
) -> None:
    """Each move's visits, less those that only forcing gave it and those of proven losses."""
    nodes = forest.nodes[index]
    root = nodes[ROOT]
    exploration = puct.c * math.sqrt(root.visits)
    best_score = sign(root, nodes[best]) * mean_value(nodes[best])
    best_score += exploration * nodes[best].prior / (1 + nodes[best].visits)
    at = root.child
    while at != NONE:
        child = nodes[at]
        visits = float(child.visits)
        if at != best and sign(root, child) * child.proof == LOST:
            visits = 0.0
        elif at != best and forest.trees[index].explores and rule.forced_playouts > 0:
            lead = best_score - sign(root, child) * mean_value(child)
            earned = exploration * child.prior / lead - 1 if lead > 0 else visits
            visits = max(min(earned, visits), visits - _forced_visits(root, child, rule), 0.0)
        target[child.move] = visits
        at = child.sibling
