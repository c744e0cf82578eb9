"""What a plug-in's kernels might do. A fresh process must be able to import them."""

import math

import numpy as np
from numba import types

from gonnect.play.standalone.wasm.exports import INT, Exports

LARGE = np.arange(200_000)


def with_a_list(count):
    waiting = [1]
    for number in range(count):
        waiting.append(number * waiting[-1] % 1009)
    return waiting[count // 2] + waiting.pop() + math.tanh(count / 999) + math.log(count) ** 1.5


def with_many_arrays(count):
    """Far more than a module's memory could hold, beside one that lasts."""
    kept = np.empty(1 << 18, np.int32)
    for number in range(count):
        scratch = np.empty_like(kept)
        scratch[number // 2] = number
        kept[number] = scratch[math.floor(number / 2)]
    return kept[:count].sum()


def failing(count):
    if count:
        raise ValueError("no")
    return 7


def printing(count):
    print(count)
    return 0


def with_a_large_table(count):
    return LARGE[count]


def exports_of(names):
    exports = Exports()
    for name in names:
        exports.add(name, types.float64(INT))(globals()[name])
    return exports
