"""A game's kernels as C functions, for `static/engine/rules.js`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numba
import numpy as np
from numba import carray, types

from gonnect.compiled import wide
from gonnect.games import Game, batch, contract
from gonnect.games.contract import kernels_of
from gonnect.play.standalone.wasm.exports import INT, Exports, pointer
from gonnect.players import tactics
from gonnect.system.patching import patched

_STATE = pointer("int16"), INT
SHARED_KERNELS: tuple[Any, ...] = batch.follow_paths, tactics.short_win


def rules_exports(game: Game) -> Exports:
    kernels, exports = kernels_of(type(game)), Exports()
    start, play, legal, observe, survey, score, links = (
        kernels[name] for name in ("start", "play", "legal", "observe", "survey", "score", "links")
    )

    @exports.add("start", INT(*_STATE, INT, pointer("int8"), INT, INT, INT))
    def _(state: Any, length: int, size: int, stones: Any, points: int, turn: int, cap: int) -> int:
        held = carray(stones, points)
        return start(carray(state, length), wide(size), held, wide(turn), wide(cap))

    @exports.add("play", types.void(*_STATE, INT))
    def _(state: Any, length: int, move: int) -> None:
        play(carray(state, length), wide(move))

    @exports.add("legal", INT(*_STATE, pointer("int16"), INT))
    def _(state: Any, length: int, moves: Any, move_count: int) -> int:
        return legal(carray(state, length), carray(moves, move_count))

    @exports.add("observe", types.void(*_STATE, pointer("uint8"), INT, INT))
    def _(state: Any, length: int, planes: Any, plane_count: int, points: int) -> None:
        observe(carray(state, length), carray(planes, (plane_count, points)))

    @exports.add("survey", types.void(*_STATE, pointer("int8"), pointer("boolean"), INT))
    def _(state: Any, length: int, stones: Any, chain: Any, points: int) -> None:
        survey(carray(state, length), carray(stones, points), carray(chain, points))

    @exports.add("score", INT(*_STATE, INT, pointer("int16"), INT))
    def _(state: Any, length: int, colour: int, values: Any, points: int) -> int:
        return score(carray(state, length), wide(colour), carray(values, points))

    @exports.add("links", INT(*_STATE, pointer("int16"), INT))
    def _(state: Any, length: int, ends: Any, room: int) -> int:
        return links(carray(state, length), carray(ends, room))

    for name in "mover", "result", "ending", "is_mid_turn", "is_reversed", "forced_win":
        exports.add(name, INT(*_STATE))(_query(kernels[name]))
    with _called_directly(kernels):
        _add_shared(exports)
    return exports


def _add_shared(exports: Exports) -> None:
    """Those that serve any game through its table of addresses, for which they get None."""
    follow_paths, short_win = SHARED_KERNELS
    shorts, planes = pointer("int16"), (pointer("uint8"), INT, INT)

    @exports.add("shortWin", INT(*_STATE, INT, INT, INT, INT))
    def _(state: Any, length: int, move_count: int, visits: int, proof: int, plies: int) -> int:
        return short_win(None, carray(state, length), move_count, visits, proof, plies)

    @exports.add("follow", types.float32(*_STATE, shorts, INT, shorts, INT, *planes))
    def _(
        root: Any,
        length: int,
        path: Any,
        depth: int,
        found: Any,
        move_count: int,
        planes: Any,
        plane_count: int,
        points: int,
    ) -> float:
        """`found` gets the leaf's mover, its count of moves, and those. Returns an end's value."""
        roots, paths = carray(root, (1, wide(length))), carray(path, (1, wide(depth)))
        mover, value = carray(found, 2 + move_count), np.zeros(1, np.float32)
        count, moves = mover[1:], mover[2:].reshape(1, -1)
        leaves = np.zeros(1, np.int8), paths, np.full(1, depth), mover, moves, count, value
        observed = carray(planes, (1, wide(plane_count), wide(points)))
        follow_paths(None, roots, leaves, 1, np.empty(length, np.int16), observed, True)
        return value[0]


@contextmanager
def _called_directly(kernels: dict[str, Any]) -> Iterator[None]:
    """Inside, the contract's functions call these kernels, since a module has no addresses."""

    def direct(kernel: Any) -> Any:
        return numba.njit(lambda rules, *given: kernel(*given), _nrt=True)

    with ExitStack() as stack:
        for name, kernel in kernels.items():
            stack.enter_context(patched(contract, name, direct(kernel)))
        yield


def _query(kernel: Any) -> Any:
    return lambda state, length: kernel(carray(state, length))
