"""The network's arithmetic, for `static/engine/network.js`, on four floats at a time.

numba has no vector type, so these kernels are written as IR. Activations are float32 (points,
channels). A 3x3 convolution is Winograd's F(2x2, 3x3) (Lavin and Gray, arXiv 1509.09308): `spread`,
then `multiply` 16 times, then `gather`. That takes about half the multiplications of the plain way.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import signature
from itertools import product
from typing import Any, Self

from llvmlite import ir
from numba.core import cgutils

from gonnect.play.standalone.wasm.toolchain import Function

LANES = 4
# The block of a product that is summed at once. With any more, V8 runs out of x86's registers.
BLOCK_ROWS, BLOCK_COLUMNS = 4, 2 * LANES

_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, LANES)


@dataclass(frozen=True)
class _Value:
    """An integer or a vector. Arithmetic on it writes instructions."""

    code: ir.IRBuilder
    value: Any

    def __add__(self, other: Self | int) -> Self:
        return self._apply("add", other)

    def __sub__(self, other: Self | int) -> Self:
        return self._apply("sub", other)

    def __mul__(self, other: Self | int) -> Self:
        return self._apply("mul", other)

    def plus_product(self, one: Self, two: Self, fused: bool) -> Self:
        if not fused:
            return self + one * two
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        step = cgutils.get_or_insert_function(
            self.code.module, kind, "llvm.wasm.relaxed.madd.v4f32"
        )
        return type(self)(self.code, self.code.call(step, [one.value, two.value, self.value]))

    def positive_part(self) -> Self:
        is_negative = self.code.fcmp_ordered("<", self.value, _VECTOR(None))
        return type(self)(self.code, self.code.select(is_negative, _VECTOR(None), self.value))

    @contextmanager
    def times(self, step: int = 1) -> Iterator[Self]:
        """A loop from zero up to this."""
        with cgutils.for_range_slice(self.code, _INT(0), self.value, _INT(step), _INT) as (at, _):
            yield type(self)(self.code, at)

    def _apply(self, operation: str, other: Self | int) -> Self:
        write = getattr(self.code, operation if self.value.type == _INT else f"f{operation}")
        operand = _INT(other) if isinstance(other, int) else other.value
        return type(self)(self.code, write(self.value, operand))


@dataclass(frozen=True)
class _Array:
    """Of four-byte items. An index gives the vector that starts there."""

    code: ir.IRBuilder
    address: Any

    def __add__(self, offset: _Value) -> Self:
        return type(self)(self.code, self._at(offset, _FLOAT))

    def __getitem__(self, index: _Value | int) -> _Value:
        return _Value(self.code, self.code.load(self._at(index, _VECTOR), align=4))

    def __setitem__(self, index: _Value | int, vector: _Value) -> None:
        self.code.store(vector.value, self._at(index, _VECTOR), align=4)

    def integer(self, index: _Value) -> _Value:
        return _Value(self.code, self.code.load(self._at(index, _INT)))

    def in_every_lane(self, index: _Value) -> _Value:
        item = self.code.load(self._at(index, _FLOAT))
        first = self.code.insert_element(_VECTOR(None), item, _INT(0))
        lanes = ir.VectorType(_INT, LANES)(None)
        return _Value(self.code, self.code.shuffle_vector(first, first, lanes))

    def _at(self, index: _Value | int, kind: ir.Type) -> Any:
        offset = _INT(index) if isinstance(index, int) else index.value
        item = self.code.gep(self.address, [offset], inbounds=True)
        return self.code.bitcast(item, kind.as_pointer())


def multiply(
    a: _Array, b: _Array, c: _Array, rows: _Value, depth: _Value, columns: _Value, *, fused: bool
) -> None:
    """c = a @ b, in whole blocks. b is stored in panels, each (depth, BLOCK_COLUMNS)."""
    block = list(product(range(BLOCK_ROWS), range(0, BLOCK_COLUMNS, LANES)))
    totals = {place: _Array(a.code, a.code.alloca(_FLOAT, LANES)) for place in block}
    with columns.times(BLOCK_COLUMNS) as left, rows.times(BLOCK_ROWS) as top:
        for total in totals.values():
            total[0] = _Value(a.code, _VECTOR(None))
        with depth.times() as k:
            panel = b + (left * depth + k * BLOCK_COLUMNS)
            weights = {column: panel[column] for column in range(0, BLOCK_COLUMNS, LANES)}
            for (row, column), total in totals.items():
                item = a.in_every_lane((top + row) * depth + k)
                total[0] = total[0].plus_product(item, weights[column], fused)
        for (row, column), total in totals.items():
            c[(top + row) * columns + left + column] = total[0]


def spread(
    x: _Array, sources: _Array, out: _Array, tiles: _Value, channels: _Value, stride: _Value
) -> None:
    """Transform the tiles, whose points are int32 (tiles, 4, 4), into 16 matrices."""
    with tiles.times() as tile, channels.times(LANES) as channel:
        points = [x[sources.integer(tile * 16 + i) * channels + channel] for i in range(16)]
        spread_out = _both_ways(lambda a, b, c, d: (a - c, b + c, c - b, b - d), points)
        for index, value in enumerate(spread_out):
            out[stride * index + tile * channels + channel] = value


def gather(
    products: _Array, targets: _Array, y: _Array, tiles: _Value, channels: _Value, stride: _Value
) -> None:
    """Transform 16 matrices back into each tile's points, which are int32 (tiles, 2, 2)."""
    with tiles.times() as tile, channels.times(LANES) as channel:
        parts = [products[stride * i + tile * channels + channel] for i in range(16)]
        for index, value in enumerate(_both_ways(lambda a, b, c, d: (a + b + c, b - c - d), parts)):
            y[targets.integer(tile * 4 + index) * channels + channel] = value


def activate(y: _Array, bias: _Array, skip: _Array, points: _Value, channels: _Value) -> None:
    """y = relu(y + bias + skip)."""
    with points.times() as point, channels.times(LANES) as channel:
        at = point * channels + channel
        y[at] = (y[at] + bias[channel] + skip[at]).positive_part()


def pool(x: _Array, shares: _Array, out: _Array, points: _Value, channels: _Value) -> None:
    """out = shares @ x."""
    total = _Array(x.code, x.code.alloca(_FLOAT, LANES))
    with channels.times(LANES) as channel:
        total[0] = _Value(x.code, _VECTOR(None))
        with points.times() as point:
            total[0] += shares.in_every_lane(point) * x[point * channels + channel]
        out[channel] = total[0]


def _both_ways(transform: Callable[..., Sequence[_Value]], square: list[_Value]) -> list[_Value]:
    """Apply it to the columns of a 4x4 square, and then to the rows."""
    columns = [transform(*square[column::4]) for column in range(4)]
    return [value for row in zip(*columns, strict=True) for value in transform(*row)]


def layer_exports(fused: bool) -> dict[str, Function]:
    others = {kernel.__name__: _written(kernel) for kernel in (spread, gather, activate, pool)}
    return others | {"multiply": _written(multiply, fused=fused)}


def _written(kernel: Callable[..., None], **options: bool) -> Function:
    parameters = signature(kernel).parameters.values()
    kinds = [parameter.annotation for parameter in parameters if parameter.name not in options]
    types = [_INT if kind is _Value else _FLOAT.as_pointer() for kind in kinds]
    function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), types), kernel.__name__)
    code = ir.IRBuilder(function.append_basic_block())
    kernel(
        *(kind(code, argument) for kind, argument in zip(kinds, function.args, strict=True)),
        **options,
    )
    code.ret_void()
    return Function(function.name, str(function.module))
