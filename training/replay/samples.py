"""Training samples, made by replaying a game under a symmetry and observing.

So symmetries cannot disagree with features, and old games survive a change of features.
"""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from gonnect.compiled import allocating_kernel, kernel
from gonnect.games import Game, contract
from gonnect.games.batch import mark_legal_one, play_all
from gonnect.games.contract import CAPPED, EMPTY, Rules, copy_state, other, value_of

from .games import decode_policy

NO_REPLY = -1
Array = TypeVar("Array")

POSITION = np.dtype(
    [
        ("start", np.int64),  # Of its game, among all the moves ever stored.
        ("value", np.float32),
        ("ply", np.int16),
        ("length", np.int16),
    ]
)


class Batch(NamedTuple, Generic[Array]):
    """Samples of one board size, in numpy or in torch. All is as the mover sees it."""

    planes: Array  # uint8 (batch, planes, rows, columns)
    legal: Array  # bool (batch, moves)
    policy: Array  # float32 (batch, moves)
    value: Array  # float32 (batch,)
    result: Array  # float32 (batch,)
    ownership: Array  # int8 (batch, 2, points): final stones and winning chain, +1 for own
    is_decided: Array  # bool (batch,): false for a capped game, which gives no ownership
    reply: Array  # int64 (batch,): the next move but one, or NO_REPLY


def empty_batch(game: Game, plane_count: int, count: int) -> Batch[Any]:
    return Batch(
        planes=np.empty((count, plane_count, *game.shape), np.uint8),
        legal=np.empty((count, game.move_count), bool),
        policy=np.empty((count, game.move_count), np.float32),
        value=np.empty(count, np.float32),
        result=np.empty(count, np.float32),
        ownership=np.empty((count, 2, game.point_count), np.int8),
        is_decided=np.empty(count, bool),
        reply=np.empty(count, np.int64),
    )


@allocating_kernel
def fill(
    rules: Rules,
    opening: np.ndarray,
    moves: np.ndarray,
    positions: np.ndarray,
    policies: np.ndarray,
    symmetries: np.ndarray,
    batch: Batch[Any],
) -> None:
    """One sample for each row of `positions`, `policies` and `symmetries`."""
    state, scratch = opening.copy(), np.empty(policies.shape[1], np.int16)
    chain = np.zeros(batch.ownership.shape[2], np.bool_)
    planes = batch.planes.reshape(len(positions), batch.planes.shape[1], -1)
    for row in range(len(positions)):
        position, symmetry = positions[row], symmetries[row]
        game = moves[position.start : position.start + position.length]
        copy_state(opening, state)
        play_all(rules, state, game[: position.ply], symmetry)
        mover = contract.mover(rules, state)
        contract.observe(rules, state, planes[row])
        mark_legal_one(rules, state, scratch, batch.legal[row])
        decode_policy(policies[row], symmetry, batch.policy[row])
        batch.value[row] = position.value
        has_reply = position.ply + 1 < len(game)
        batch.reply[row] = symmetry[game[position.ply + 1]] if has_reply else NO_REPLY

        play_all(rules, state, game[position.ply :], symmetry)
        batch.result[row] = value_of(contract.result(rules, state), mover)
        batch.is_decided[row] = contract.result(rules, state) != CAPPED
        _write_ownership(rules, state, mover, chain, batch.ownership[row])


@kernel
def _write_ownership(
    rules: Rules, state: np.ndarray, mover: int, chain: np.ndarray, ownership: np.ndarray
) -> None:
    stones = ownership[0]
    stones[:] = EMPTY
    contract.survey(rules, state, stones, chain)
    own = other(mover) if contract.is_reversed(rules, state) else mover
    for point in range(len(stones)):
        stones[point] = int(stones[point] == own) - int(stones[point] == other(own))
        ownership[1, point] = stones[point] * chain[point]
