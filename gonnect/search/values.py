"""How a visit changes the values and the proofs on its way back to the root."""

import math

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.search.settings import SearchSettings
from gonnect.search.tree import NONE, UNPROVEN, Record, mean_value, prove, sign, take_from_home


@kernel
def count_visit(nodes: np.ndarray, trail: np.ndarray, settings: SearchSettings) -> None:
    """Count a visit to each node from a trail's leaf up, and lift its virtual loss."""
    leaf = nodes[trail[-1]]
    leaf.arrivals += 1
    _add(leaf, leaf.value)
    take_from_home(nodes, trail[-1])
    for step in range(len(trail) - 1, 0, -1):
        child, at = nodes[trail[step]], trail[step - 1]
        home = nodes[child.parent]
        home.arrivals += 1
        _add(nodes[at], sign(home, leaf) * leaf.value)
        has_proof = child.proof != UNPROVEN
        if settings.merges or settings.focus > 0:
            has_proof = _revalue(nodes, child.parent, settings.focus)
        if has_proof:
            prove(nodes, child.parent)
        take_from_home(nodes, at)


@inline_kernel
def _add(node: Record, value: float) -> None:
    node.total += value
    node.visits += 1
    node.pending -= 1


@inline_kernel
def _revalue(nodes: np.ndarray, at: int, focus: float) -> bool:
    """Take a home's mean afresh from its children. Returns whether any of them is proven."""
    home = nodes[at]
    total, weight, has_proof = float(home.value), 1.0, False
    other = home.child
    while other != NONE:
        child = nodes[other]
        if child.visits:
            take_from_home(nodes, other)
            share = math.pow(child.visits, 1 + focus) if child.visits > 1 else 1.0
            total += share * sign(home, child) * mean_value(child)
            weight += share
            has_proof |= child.proof != UNPROVEN
        other = child.sibling
    home.total = total / weight * home.visits
    return has_proof
