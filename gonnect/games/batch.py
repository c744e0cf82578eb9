"""Kernels that take many states, or many moves, through any game's rules in one call."""

import copy
from typing import Self

import numpy as np

from gonnect.compiled import allocating_kernel, kernel
from gonnect.errors import BadInput
from gonnect.games import contract
from gonnect.games.contract import EMPTY, ONGOING, Game, Rules, copy_state, value_of
from gonnect.randomness import below

NOBODY_WINS = -2  # What a game's `forced_win` gives where it sees that neither player ever can.


def observations(game: Game, states: np.ndarray, plane_count: int) -> np.ndarray:
    """uint8 (states, planes, rows, columns)."""
    planes = np.empty((len(states), plane_count, game.point_count), np.uint8)
    observe_all(game.rules, states, planes)
    return planes.reshape(len(states), plane_count, *game.shape)


@kernel
def observe_all(rules: Rules, states: np.ndarray, planes: np.ndarray) -> None:
    for index in range(len(states)):
        contract.observe(rules, states[index], planes[index])


@allocating_kernel
def mark_legal(rules: Rules, states: np.ndarray, masks: np.ndarray) -> None:
    """Fill bool (states, moves)."""
    moves = np.empty(masks.shape[1], np.int16)
    for index in range(len(states)):
        mark_legal_one(rules, states[index], moves, masks[index])


@kernel
def mark_legal_one(rules: Rules, state: np.ndarray, scratch: np.ndarray, mask: np.ndarray) -> None:
    mask[:] = False
    for index in range(contract.legal(rules, state, scratch)):
        mask[np.uint16(scratch[index])] = True


@kernel
def pick_legal(masks: np.ndarray, rng: np.ndarray, moves: np.ndarray) -> None:
    """Draw one true column of each row, uniformly."""
    for index in range(len(masks)):
        move, tries = below(rng, masks.shape[1]), 0
        while not masks[index, move]:
            move, tries = below(rng, masks.shape[1]), tries + 1
            if tries > 100 * masks.shape[1]:
                raise BadInput("the game is broken: it has no legal move, yet it is not over")
        moves[index] = move


@allocating_kernel
def step_all(
    rules: Rules,
    states: np.ndarray,
    opening: np.ndarray,
    moves: np.ndarray,
    rewards: np.ndarray,
    done: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Make a move in each game, restart those that end, and mark the next legal moves."""
    scratch = np.empty(masks.shape[1], np.int16)
    for index in range(len(states)):
        state = states[index]
        colour = contract.mover(rules, state)
        contract.play(rules, state, moves[index])
        outcome = contract.result(rules, state)
        rewards[index], done[index] = value_of(outcome, colour), outcome != ONGOING
        if done[index]:
            copy_state(opening, state)
        mark_legal_one(rules, state, scratch, masks[index])


@kernel
def play_all(rules: Rules, state: np.ndarray, moves: np.ndarray, symmetry: np.ndarray) -> None:
    """Make a sequence of moves, each as `symmetry` maps it."""
    for move in moves:
        contract.play(rules, state, symmetry[move])


@allocating_kernel
def try_move(rules: Rules, state: np.ndarray, move: int, move_count: int) -> bool:
    """Make a move if it is legal."""
    moves = np.empty(move_count, np.int16)
    for index in range(contract.legal(rules, state, moves)):
        if moves[index] == move:
            contract.play(rules, state, move)
            return True
    return False


@allocating_kernel
def try_moves(
    rules: Rules, state: np.ndarray, moves: np.ndarray, colours: np.ndarray, move_count: int
) -> int:
    """Make moves until one is illegal, or not of its colour; an EMPTY one is filled in.

    Returns how many were made.
    """
    for made in range(len(moves)):
        colour = contract.mover(rules, state)
        if contract.is_reversed(rules, state):
            colour = contract.other(colour)
        if colours[made] != EMPTY and colours[made] != colour:
            return made
        if not try_move(rules, state, moves[made], move_count):
            return made
        colours[made] = colour
    return len(moves)


@kernel
def is_dead(rules: Rules, state: np.ndarray) -> bool:
    """Whether a game goes on that is sure to end in a draw, however it is played."""
    is_ongoing = contract.result(rules, state) == ONGOING
    return is_ongoing and contract.forced_win(rules, state) == NOBODY_WINS


@allocating_kernel
def winning_move(rules: Rules, state: np.ndarray, move_count: int) -> int:
    """A move that wins at once, or -1."""
    moves, after = np.empty(move_count, np.int16), np.empty_like(state)
    for index in range(contract.legal(rules, state, moves)):
        copy_state(state, after)
        contract.play(rules, after, moves[index])
        if contract.result(rules, after) == contract.mover(rules, state):
            return moves[index]
    return -1


@kernel
def follow_paths(
    rules: Rules,
    roots: np.ndarray,
    leaves: tuple,
    count: int,
    state: np.ndarray,
    planes: np.ndarray,
    takes_wins: bool,
) -> int:
    """The game's phase of a search: play out each leaf's path, and describe where it ends.

    `leaves` is a `search.Leaves`. Those whose game goes on are observed into the first rows of
    `planes`, in order; returns how many.
    """
    tree, path, depth, mover, moves, move_count, value = leaves
    rows = 0
    for leaf in range(count):
        copy_state(roots[tree[leaf]], state)
        for step in range(depth[leaf]):
            contract.play(rules, state, path[leaf, step])
        mover[leaf] = contract.mover(rules, state)
        move_count[leaf] = contract.legal(rules, state, moves[leaf])
        if move_count[leaf] == 0:
            value[leaf] = value_of(contract.result(rules, state), mover[leaf])
            continue
        foreseen = contract.forced_win(rules, state) if takes_wins and depth[leaf] > 0 else -1
        if foreseen >= 0 or foreseen == NOBODY_WINS:
            move_count[leaf], value[leaf] = 0, 1.0 if foreseen >= 0 else 0.0
        else:
            contract.observe(rules, state, planes[rows])
            rows += 1
    return rows


class Roots:
    """The positions at the roots of a search's trees."""

    def __init__(self, game: Game, count: int, *, takes_wins: bool = False) -> None:
        """With `takes_wins`, a line ends where the game's `forced_win` knows the result."""
        self.states = np.tile(game.new_state(), (count, 1))
        self._rules, self._takes_wins = game.rules, takes_wins
        self._scratch = game.new_state()

    def twin(self) -> Self:
        """The same positions, for another thread."""
        other = copy.copy(self)
        other._scratch = self._scratch.copy()
        return other

    def follow(self, leaves: tuple, count: int, planes: np.ndarray) -> int:
        return follow_paths(
            self._rules, self.states, leaves, count, self._scratch, planes, self._takes_wins
        )
