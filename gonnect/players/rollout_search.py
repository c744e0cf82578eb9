"""Tree search with random rollouts: UCT and RAVE. RAVE is our yardstick, so it never changes."""

import math
from typing import Any, NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel, kernel
from gonnect.games import contract
from gonnect.games.contract import ONGOING, Rules, copy_state, value_of
from gonnect.randomness import below

RAVE_HORIZON = 1000
MAX_BYTES = 512 << 20  # Past this the tree stops growing, and rollouts go on from its leaves.

EDGE = np.dtype(
    [
        ("visits", np.float32),
        ("wins", np.float32),  # For the player who makes the move; a draw is half.
        ("amaf_visits", np.float32),
        ("amaf_wins", np.float32),
        ("first", np.int32),  # The edges of the position that it leads to, once that is a node.
        ("count", np.int16),
        ("move", np.int16),
    ],
    align=True,
)


class RolloutTree(NamedTuple):
    edges: np.ndarray  # EDGE (edges,); the first leads to the root
    used: np.ndarray  # int64 (1,)


def new_tree(rollouts: int | None, move_count: int) -> RolloutTree:
    most = MAX_BYTES // EDGE.itemsize
    edges = most if rollouts is None else min(most, (rollouts + 2) * move_count)
    return RolloutTree(np.zeros(edges, EDGE), np.ones(1, np.int64))


@allocating_kernel
def run_rollouts(
    rules: Rules,
    root: np.ndarray,
    tree: RolloutTree,
    rollouts: int,
    use_rave: bool,
    move_count: int,
    move_cap: int,
    rng: np.ndarray,
) -> None:
    state, scratch = root.copy(), np.empty(move_count, np.int16)
    path, first_by = np.zeros(move_cap + 1, np.int32), np.empty(move_count, np.int8)
    moves, movers = np.empty(move_cap, np.int16), np.empty(move_cap, np.int8)
    if tree.edges[0].count == 0:
        _add_node(rules, state, tree, 0, scratch, rng)
    for _ in range(rollouts):
        copy_state(root, state)
        depth = 0
        while tree.edges[path[depth]].count > 0:
            edge = path[depth + 1] = _select(tree.edges, path[depth], use_rave)
            moves[depth], movers[depth] = tree.edges[edge].move, contract.mover(rules, state)
            contract.play(rules, state, moves[depth])
            depth += 1
        _add_node(rules, state, tree, path[depth], scratch, rng)
        length = depth
        while contract.result(rules, state) == ONGOING and length < move_cap:
            moves[length] = contract.rollout_move(rules, state, rng)
            if moves[length] < 0:  # The game is broken, which `Board` says if play gets there.
                break
            movers[length] = contract.mover(rules, state)
            contract.play(rules, state, moves[length])
            length += 1
        outcome = contract.result(rules, state)
        _back_up(tree.edges, path[: depth + 1], movers, outcome)
        if use_rave:
            _back_up_amaf(tree.edges, path[: depth + 1], moves[:length], movers, outcome, first_by)


@kernel
def _add_node(
    rules: Rules, state: np.ndarray, tree: RolloutTree, at: int, moves: np.ndarray, rng: np.ndarray
) -> None:
    count, first = contract.legal(rules, state, moves), tree.used[0]
    if first + count <= len(tree.edges):
        tree.edges[at].first, tree.edges[at].count = first, count
        tree.used[0] += count
        for left in range(count, 0, -1):  # Shuffled, since the first of equals is selected.
            drawn = below(rng, left)
            tree.edges[first + left - 1].move = moves[drawn]
            moves[drawn] = moves[left - 1]


@inline_kernel
def rave_score(edge: Any) -> float:
    visits, amaf = edge.visits, edge.amaf_visits
    beta = (amaf + 2) / (amaf + 2 + visits + visits * amaf / RAVE_HORIZON)
    return beta * (edge.amaf_wins + 1) / (amaf + 2) + (1 - beta) * edge.wins / max(visits, 1)


@inline_kernel
def _ucb1_score(edge: Any, log_visits: float) -> float:
    if edge.visits == 0:
        return math.inf
    return edge.wins / edge.visits + math.sqrt(2 * log_visits / edge.visits)


@kernel
def _select(edges: np.ndarray, at: int, use_rave: bool) -> int:
    log_visits = math.log(max(edges[at].visits, 1))
    best, best_score = 0, -1.0
    for index in range(edges[at].first, edges[at].first + edges[at].count):
        score = rave_score(edges[index]) if use_rave else _ucb1_score(edges[index], log_visits)
        if score > best_score:
            best, best_score = index, score
    return best


@kernel
def _back_up(edges: np.ndarray, path: np.ndarray, movers: np.ndarray, outcome: int) -> None:
    edges[0].visits += 1
    for ply in range(len(path) - 1):
        edges[path[ply + 1]].visits += 1
        edges[path[ply + 1]].wins += (1 + value_of(outcome, movers[ply])) / 2


@kernel
def _back_up_amaf(
    edges: np.ndarray,
    path: np.ndarray,
    moves: np.ndarray,
    movers: np.ndarray,
    outcome: int,
    first_by: np.ndarray,
) -> None:
    """At each node, credit every move that its mover was the first to make from there on."""
    first_by[:] = 0
    for ply in range(len(moves) - 1, -1, -1):
        first_by[moves[ply]] = movers[ply]
        if ply < len(path):
            node, win = edges[path[ply]], np.float32((1 + value_of(outcome, movers[ply])) / 2)
            for edge in edges[node.first : node.first + node.count]:
                made = np.float32(first_by[edge.move] == movers[ply])
                edge.amaf_visits += made
                edge.amaf_wins += made * win
