"""What the root does differently when it explores. Only this module tells the rules apart."""

import numpy as np

from gonnect.compiled import inline_kernel
from gonnect.search import dirichlet, gumbel
from gonnect.search.settings import GUMBEL, SearchSettings
from gonnect.search.tree import NONE, ROOT, UNPROVEN, WON, Forest, best_child


@inline_kernel
def draws_candidates(forest: Forest, index: int, settings: SearchSettings) -> bool:
    """If so, they have their nodes from the start, and the best of them is a random move."""
    return forest.trees[index].explores and settings.root_rule == GUMBEL


@inline_kernel
def prepare(forest: Forest, index: int, settings: SearchSettings, rng: np.ndarray) -> None:
    """Add the randomness, once the root has its priors."""
    if draws_candidates(forest, index, settings):
        gumbel.draw_candidates(forest, index, settings.gumbel, rng)
    elif forest.trees[index].explores:
        dirichlet.add_noise(forest, index, settings.dirichlet, rng)


@inline_kernel
def must_wait(forest: Forest, index: int, settings: SearchSettings) -> bool:
    """Whether its next choice needs the answers to the leaves that it has in the batch."""
    return draws_candidates(forest, index, settings) and gumbel.must_wait(forest, index)


@inline_kernel
def next_child(forest: Forest, index: int, settings: SearchSettings) -> int:
    """The child that the rule wants visited, or NONE to leave the choice to PUCT."""
    if draws_candidates(forest, index, settings):
        return gumbel.next_candidate(forest, index, settings.gumbel)
    if forest.trees[index].explores:
        return dirichlet.forced_child(forest.nodes[index], settings.dirichlet)
    return NONE


@inline_kernel
def decide(forest: Forest, index: int, settings: SearchSettings, target: np.ndarray) -> int:
    """Return the best child, or NONE. If there is one, add the moves' weights to `target`."""
    nodes = forest.nodes[index]
    if draws_candidates(forest, index, settings) and nodes[ROOT].proof == UNPROVEN:
        best = gumbel.winner(nodes, settings.gumbel)
        if best != NONE:
            gumbel.write_target(forest, index, settings.gumbel, target)
        return best
    best = best_child(nodes, ROOT)
    if best != NONE and nodes[ROOT].proof == WON:
        target[nodes[best].move] = 1
    elif best != NONE:
        dirichlet.write_target(forest, index, settings.puct, settings.dirichlet, best, target)
    return best
