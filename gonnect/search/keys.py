"""The hash by which a position is known again."""

import numpy as np

from gonnect.compiled import inline_kernel

_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 over the golden ratio.


@inline_kernel
def key_of(row: np.ndarray, seed: int) -> np.uint64:
    """Of uint8 planes in one row. It is never 0, which marks what has no key."""
    whole, key = len(row) // 8 * 8, np.uint64(seed) * _SCATTER
    for word in row[:whole].view(np.uint64):
        key = _stir(key, word)
    for byte in row[whole:]:
        key = _stir(key, np.uint64(byte))
    return max(key, np.uint64(1))


@inline_kernel
def _stir(key: np.uint64, word: np.uint64) -> np.uint64:
    key = (key + word + np.uint64(1)) * _SCATTER
    return key ^ key >> np.uint64(32)
