"""A type for kernels that holds 32 bytes, each of which an operator treats on its own.

numba makes vectors of a loop only if it is long and its arrays cannot overlap, and a board's are
neither. Bytes are unsigned and wrap, a number stands for 32 of itself, and a comparison gives 255
where it holds, which is a plane's `ON`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from gonnect.compiled import allocating_kernel

LANES = 32
_BYTES, _INT = ir.VectorType(ir.IntType(8), LANES), ir.IntType(32)


class _Vector(types.Type):
    pass


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _BYTES)


_VECTOR = _Vector("vector")


@allocating_kernel
def new_rows(count: int, width: int, value: int) -> np.ndarray:
    """uint8 rows by point of a square grid: whole vectors, with over a grid's row to spare."""
    rows = np.empty((count, (width * width + width + LANES) // LANES * LANES), np.uint8)
    for at in range(0, rows.size, LANES):
        store(rows, at, repeated(value))
    return rows


@intrinsic
def repeated(typing_context: Any, number: Any) -> Any:
    return _VECTOR(number), lambda context, code, signature, given: _as_bytes(code, *given)


@intrinsic
def load(typing_context: Any, array: Any, at: Any) -> Any:
    """The bytes from this offset on, which may lie in the rows before or after the array."""

    def generate(context: Any, code: Any, signature: Any, given: Any) -> Any:
        return code.load(_address(context, code, array, *given), align=1)

    return _VECTOR(array, types.int64), generate


@intrinsic
def store(typing_context: Any, array: Any, at: Any, vector: Any) -> Any:
    def generate(context: Any, code: Any, signature: Any, given: Any) -> None:
        code.store(given[2], _address(context, code, array, *given[:2]), align=1)

    return types.void(array, types.int64, _VECTOR), generate


@intrinsic
def write(typing_context: Any, array: Any, at: Any, vector: Any) -> Any:
    """As `store`, but it stops at the end of an array that has no room to spare, as a plane."""

    def generate(context: Any, code: Any, signature: Any, given: Any) -> None:
        target = _address(context, code, array, *given[:2])
        room = code.sub(context.make_array(array)(context, code, given[0]).nitems, given[1])
        with code.if_else(code.icmp_signed(">=", room, room.type(LANES))) as (whole, part):
            with whole:
                code.store(given[2], target, align=1)
            with part:
                cgutils.raw_memcpy(code, target, cgutils.alloca_once_value(code, given[2]), room, 1)

    return types.void(array, types.int64, _VECTOR), generate


@intrinsic
def is_any(typing_context: Any, vector: Any) -> Any:
    """By words, since LLVM 22 makes wrong WebAssembly of a mask of 32 bits cast to an integer."""

    def generate(context: Any, code: Any, signature: Any, given: Any) -> Any:
        words = code.bitcast(given[0], ir.VectorType(ir.IntType(64), LANES // 8))
        a, b, c, d = (code.extract_element(words, _INT(index)) for index in range(LANES // 8))
        return cgutils.is_true(code, code.or_(code.or_(a, b), code.or_(c, d)))

    return types.boolean(_VECTOR), generate


@intrinsic
def divided(typing_context: Any, number: Any, divisors: Any) -> Any:
    """Rounded as Python does. Adding 2**23 to a float leaves that in its lowest bits."""
    floats = ir.VectorType(ir.FloatType(), LANES)

    def generate(context: Any, code: Any, signature: Any, given: Any) -> Any:
        quotients = code.fdiv(_in_every_lane(code, given[0]), code.uitofp(given[1], floats))
        rounded = code.fadd(quotients, floats([2.0**23] * LANES))
        return code.trunc(code.bitcast(rounded, ir.VectorType(_INT, LANES)), _BYTES)

    return _VECTOR(types.float32, _VECTOR), generate


def least(one: Any, two: Any) -> Any:
    """Like `most`, it exists only in kernels."""


def most(one: Any, two: Any) -> Any: ...


def _address(context: Any, code: Any, kind: Any, array: Any, at: Any) -> Any:
    data = context.make_array(kind)(context, code, array).data
    return code.bitcast(code.gep(data, [at]), _BYTES.as_pointer())


def _in_every_lane(code: Any, item: Any) -> Any:
    first = code.insert_element(ir.VectorType(item.type, LANES)(None), item, _INT(0))
    return code.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _as_bytes(code: Any, value: Any) -> Any:
    return value if value.type == _BYTES else _in_every_lane(code, code.trunc(value, ir.IntType(8)))


def _define(function: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    def generate(context: Any, code: Any, signature: Any, given: Any) -> Any:
        return instruction(code, given[0], _as_bytes(code, given[1]))

    type_callable(function)(lambda context: lambda one, two: _VECTOR if one == _VECTOR else None)
    for second in _Vector, types.Integer:
        lower_builtin(function, _Vector, second)(generate)


for _name in "add", "sub", "and_", "or_", "xor":
    for _spelling in _name, f"i{_name.rstrip('_')}":
        _define(getattr(operator, _spelling), getattr(ir.IRBuilder, _name))
_define(operator.eq, lambda code, a, b: code.sext(code.icmp_unsigned("==", a, b), _BYTES))
_define(operator.gt, lambda code, a, b: code.sext(code.icmp_unsigned(">", a, b), _BYTES))
_define(least, lambda code, a, b: code.select(code.icmp_unsigned("<", a, b), a, b))
_define(most, lambda code, a, b: code.select(code.icmp_unsigned(">", a, b), a, b))
