"""Looking for rules that depend on how a position was reached, as those on repetition do.

The solver knows a position by its `stones` planes alone.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import contract
from gonnect.games.contract import ONGOING, Game

_MOVES_TO_TRY = 5000
_MOST_VISITS = 6  # Enough for a rule of fivefold repetition.

Children = dict[int, np.ndarray]
"""The state after each legal move."""
Future = dict[int, float | str]
"""For each legal move, the mover's result if it ends the game, and else who moves next."""


@cache
def hidden_history(game: Game, seed: int = 0) -> str | None:
    """Moves after which the game goes on otherwise than from another position with equal planes.

    It is a sample: None does not prove that there are no such moves.
    """
    futures: dict[bytes, Future] = {}
    tried = 0
    for moves, state, children in _wander(game, np.random.default_rng(seed)):
        positions = [(state, children)]
        with suppress(BadInput):  # The same stones, with no past.
            positions.append((twin := _set_up_again(game, state), _children(game, twin)))
        for each, after in positions:
            future = _future(game, each, after)
            if futures.setdefault(_key(game, each), future) != future:
                return " ".join(game.move_names[move] for move in moves) or "no moves"
        tried += len(children) or 1
        if tried >= _MOVES_TO_TRY:
            break
    return None


def _wander(
    game: Game, random: np.random.Generator
) -> Iterator[tuple[list[int], np.ndarray, Children]]:
    """The positions of endless random games, which go back to an earlier one when they can."""
    while True:
        state, moves, visits = game.new_state(capped=False), list[int](), Counter[bytes]()
        while True:
            yield moves, state, (children := _children(game, state))
            visits[_key(game, state)] += 1
            going = [m for m, s in children.items() if contract.result(game.rules, s) == ONGOING]
            if not going or len(moves) + 2 >= game.move_cap:
                break
            back = [move for move in going if 0 < visits[_key(game, children[move])] < _MOST_VISITS]
            moves.append((back or going)[random.integers(len(back or going))])
            state = children[moves[-1]]


def _children(game: Game, state: np.ndarray) -> Children:
    moves = np.empty(game.move_count, np.int16)
    legal = moves[: contract.legal(game.rules, state, moves)].tolist()
    children = {move: state.copy() for move in sorted(legal)}
    for move, child in children.items():
        contract.play(game.rules, child, move)
    return children


def _future(game: Game, state: np.ndarray, children: Children) -> Future:
    mover, future = contract.mover(game.rules, state), Future()
    for move, child in children.items():
        if (outcome := contract.result(game.rules, child)) != ONGOING:
            future[move] = contract.value_of(outcome, mover)
        else:
            future[move] = "same" if contract.mover(game.rules, child) == mover else "other"
    return future


def _set_up_again(game: Game, state: np.ndarray) -> np.ndarray:
    stones, chain = np.zeros(game.point_count, np.int8), np.zeros(game.point_count, bool)
    contract.survey(game.rules, state, stones, chain)
    twin = game.new_state(stones, contract.mover(game.rules, state), capped=False)
    return twin if contract.result(game.rules, twin) == ONGOING else state


def _key(game: Game, state: np.ndarray) -> bytes:
    planes = np.empty((game.plane_count("stones"), game.point_count), np.uint8)
    contract.observe(game.rules, state, planes)
    return planes.tobytes()
