"""A game's kernels as C functions, for `static/engine/rules.js`."""

from typing import Any

from numba import carray, types

from gonnect.compiled import wide
from gonnect.games import Game
from gonnect.games.contract import kernels_of
from gonnect.play.standalone.wasm.exports import INT, Exports, pointer

_STATE = pointer("int16"), INT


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
    return exports


def _query(kernel: Any) -> Any:
    return lambda state, length: kernel(carray(state, length))
