"""The trees' memory, and the operations that keep it in order.

A node's `total`, `value` and `proof` are for its own mover. Its legal moves are *edges*: a move
and a prior, six bytes. An edge gets a child node only when first tried. The tried edges come
first, then the best untried one, so selection never looks at the rest.

Where two orders of moves are merged, the node that reached the position first is its *home*, and
alone has edges and children. The others count their own visits, and take its value and proof.
"""

from typing import Any, NamedTuple

import numpy as np

from gonnect.compiled import inline_kernel, kernel

NONE = -1
ROOT = 0
LOST, UNPROVEN, WON = -1, 0, 1
MAX_DEPTH = 2048  # Longer than any game.

NODE = np.dtype(
    [
        ("total", np.float64),
        ("key", np.uint64),  # Of its position, if the search merges.
        ("home", np.int32),  # Itself, unless it is merged.
        ("slot_mate", np.int32),  # The next home to try when a key is looked up.
        ("visits", np.int32),
        ("arrivals", np.int32),  # At a home, the visits to its position by every way.
        ("pending", np.int32),  # Virtual losses from the batches in flight.
        ("parent", np.int32),
        ("child", np.int32),  # The newest; the others follow through `sibling`.
        ("sibling", np.int32),
        ("first_edge", np.int32),
        ("prior", np.float32),
        ("value", np.float32),  # The evaluator's.
        ("gumbel", np.float32),
        ("move", np.int16),
        ("edges", np.int16),
        ("tried", np.int16),
        ("proof_length", np.int16),  # Moves to the end of a proven game.
        ("mover", np.int8),
        ("proof", np.int8),
    ],
    align=True,
)
TREE = np.dtype(
    [
        ("nodes", np.int32),
        ("edges", np.int32),
        ("descents", np.int32),  # Moves made since it was planted.
        ("budget", np.int32),  # Visits wanted at the root, its own evaluation included.
        ("explores", np.bool_),  # Whether the root adds noise, for self-play.
    ],
    align=True,
)
Record = Any  # One element of a structured array, whose fields a kernel reads as attributes.


class Forest(NamedTuple):
    trees: np.ndarray  # TREE (trees,)
    nodes: np.ndarray  # NODE (trees, nodes)
    edge_moves: np.ndarray  # int16 (trees, edges)
    edge_priors: np.ndarray  # float32 (trees, edges)


class Leaves(NamedTuple):
    """One batch. The tree writes the first three fields, and the game the others."""

    tree: np.ndarray  # int32 (batch,)
    path: np.ndarray  # int16 (batch, depth): the moves from the root
    depth: np.ndarray  # int32 (batch,)
    mover: np.ndarray  # int8 (batch,)
    moves: np.ndarray  # int16 (batch, moves): the legal ones
    move_count: np.ndarray  # int32 (batch,): 0 where the game is over
    value: np.ndarray  # float32 (batch,): of a finished game


def node_bytes(move_count: int) -> int:
    """The most that one node, its slot for merging and its edges can take."""
    return NODE.itemsize + 4 + 6 * move_count


def new_forest(trees: int, nodes: int, move_count: int) -> Forest:
    edges = (trees, nodes * move_count)
    return Forest(
        np.zeros(trees, TREE),
        np.empty((trees, nodes), NODE),
        np.empty(edges, np.int16),
        np.empty(edges, np.float32),
    )


def new_leaves(batch: int, nodes: int, move_count: int) -> Leaves:
    return Leaves(
        tree=np.zeros(batch, np.int32),
        path=np.zeros((batch, min(nodes, MAX_DEPTH)), np.int16),
        depth=np.zeros(batch, np.int32),
        mover=np.zeros(batch, np.int8),
        moves=np.zeros((batch, move_count), np.int16),
        move_count=np.zeros(batch, np.int32),
        value=np.zeros(batch, np.float32),
    )


@kernel
def plant(forest: Forest, index: int, budget: int, explores: bool) -> None:
    """Start a new search in a tree."""
    tree = forest.trees[index]
    tree.nodes = tree.edges = tree.descents = 0
    tree.budget, tree.explores = budget, explores
    _new_node(forest, index, NONE, NONE, 1.0)


@inline_kernel
def is_planted(forest: Forest, index: int) -> bool:
    return forest.trees[index].budget > 0


@inline_kernel
def _new_node(forest: Forest, index: int, parent: int, move: int, prior: float) -> int:
    at = forest.trees[index].nodes
    forest.trees[index].nodes += 1
    node = forest.nodes[index, at]
    node.total = node.value = node.gumbel = 0.0
    node.visits = node.pending = node.first_edge = node.edges = node.tried = node.mover = 0
    node.home, node.key, node.arrivals = at, 0, 0
    node.proof, node.proof_length = UNPROVEN, 0
    node.parent, node.child, node.sibling = parent, NONE, NONE
    node.move, node.prior = move, prior
    return at


@inline_kernel
def bring_forward(forest: Forest, index: int, node: Record, edge: int) -> None:
    """Make an untried edge the next to be tried."""
    moves, priors = forest.edge_moves[index], forest.edge_priors[index]
    front = node.first_edge + node.tried
    moves[front], moves[edge] = moves[edge], moves[front]
    priors[front], priors[edge] = priors[edge], priors[front]


@inline_kernel
def bring_best_forward(forest: Forest, index: int, node: Record) -> None:
    front = node.first_edge + node.tried
    priors = forest.edge_priors[index, front : node.first_edge + node.edges]
    if len(priors) > 1:
        # Positive floats sort as their bits do, and only an integer maximum is vectorized.
        best = np.int64(0)
        for edge in range(len(priors)):
            best = max(best, np.int64(np.float32(priors[edge]).view(np.int32)) << 16 | edge)
        bring_forward(forest, index, node, front + (best & 0xFFFF))


@kernel
def try_next_edge(forest: Forest, index: int, parent: int) -> int:
    """Give the first untried edge of `parent` a node, and return it."""
    node = forest.nodes[index, parent]
    edge = node.first_edge + node.tried
    move, prior = forest.edge_moves[index, edge], forest.edge_priors[index, edge]
    child = _new_node(forest, index, parent, move, prior)
    forest.nodes[index, child].sibling = node.child
    node.child = child
    node.tried += 1
    bring_best_forward(forest, index, node)
    return child


@inline_kernel
def sign(node: Record, other: Record) -> int:
    """What turns a value for one node's mover into a value for the other's."""
    return 1 if node.mover == other.mover else -1


@inline_kernel
def mean_value(node: Record) -> float:
    """For the node's own mover: exact if proven, else the mean of its visits."""
    return float(node.proof) if node.proof != UNPROVEN else node.total / node.visits


@inline_kernel
def take_from_home(nodes: np.ndarray, at: int) -> None:
    """Bring a node up to date with what other ways to its position have found."""
    node, home = nodes[at], nodes[nodes[at].home]
    if node.home != at:
        node.total = home.total / home.visits * node.visits
        node.proof, node.proof_length = home.proof, home.proof_length


@kernel
def best_child(nodes: np.ndarray, parent: int) -> int:
    """The shortest proven win, else the most visited move, else the longest loss, or NONE.

    A proven loss is only chosen when there is no untried move.
    """
    node = nodes[nodes[parent].home]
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
def prove(nodes: np.ndarray, at: int) -> bool:
    """Prove a node won if any move wins, or lost if all lose. Returns whether it is proven."""
    node = nodes[at]
    shortest_win, longest_loss, losses = MAX_DEPTH, 0, 0
    child = node.child
    while child != NONE:
        proof = sign(node, nodes[child]) * nodes[child].proof
        if proof == WON:
            shortest_win = min(shortest_win, nodes[child].proof_length)
        elif proof == LOST:
            longest_loss = max(longest_loss, nodes[child].proof_length)
            losses += 1
        child = nodes[child].sibling
    if shortest_win < MAX_DEPTH:
        node.proof, node.proof_length = WON, shortest_win + 1
    elif losses == node.edges:
        node.proof, node.proof_length = LOST, longest_loss + 1
    return node.proof != UNPROVEN
