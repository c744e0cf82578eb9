"""An exact look ahead, for short wins that a search has passed over."""

import numpy as np

from gonnect.compiled import allocating_kernel
from gonnect.games import batch, contract
from gonnect.games.contract import ONGOING, Rules, copy_state


@allocating_kernel
def short_win(
    rules: Rules, state: np.ndarray, move_count: int, visits: int, proof: int, proof_length: int
) -> int:
    """A win in one; else one in two for a longer proven one, or one that a search missed; or -1."""
    move = batch.winning_move(rules, state, move_count)
    if move < 0 and proof > 0 and proof_length > 3:
        move = unanswerable_threat(rules, state, move_count)
    if move < 0 and proof <= 0 and visits > 1:
        move = max(-1, contract.forced_win(rules, state))
    return move


@allocating_kernel
def unanswerable_threat(rules: Rules, state: np.ndarray, move_count: int) -> int:
    """A move after which every reply leaves a win in one, or -1."""
    moves, after = np.empty(move_count, np.int16), np.empty_like(state)
    colour = contract.mover(rules, state)
    for index in range(contract.legal(rules, state, moves)):
        copy_state(state, after)
        contract.play(rules, after, moves[index])
        if contract.result(rules, after) == ONGOING and _is_won(rules, after, move_count, colour):
            return moves[index]
    return -1


@allocating_kernel
def _is_won(rules: Rules, state: np.ndarray, move_count: int, colour: int) -> bool:
    replies, after = np.empty(move_count, np.int16), np.empty_like(state)
    for index in range(contract.legal(rules, state, replies)):
        copy_state(state, after)
        contract.play(rules, after, replies[index])
        if contract.mover(rules, after) != colour:
            return False
        if batch.winning_move(rules, after, move_count) < 0:
            return False
    return True
