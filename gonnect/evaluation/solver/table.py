"""The solver's table of positions. Keys are whole positions, not hashes, so none can collide.

A key holds a bit for each point of each `stones` plane, under the symmetry that makes it least.
"""

from typing import NamedTuple

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.games import Game, contract
from gonnect.games.contract import Rules

ABSENT = -1
OPEN = 0  # A value that is neither a proven win, 1, nor a proven loss, -1.

# `searched` is as attacker and as defender: when, and how deeply. `best` is as the key sees it.
ENTRY = np.dtype([("searched", np.int64, 2), ("best", np.int16), ("value", np.int8)])
_USE = np.dtype([("entries", np.int64), ("slots", np.int64)])
_FIRST_SLOTS = 64
_MAX_ENTRIES = 2**30
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Table(NamedTuple):
    """Only the start of each large array is in use, and only that takes up memory."""

    keys: np.ndarray
    """uint64 (capacity, words)"""
    entries: np.ndarray
    """ENTRY (capacity,)"""
    slots: np.ndarray
    """int32 (2 * capacity,): the hash index. Each is an entry's number plus one, or zero."""
    use: np.ndarray
    """_USE (1,)"""
    symmetries: np.ndarray
    """int16 (symmetries, moves)"""
    plane_symmetries: np.ndarray
    """int16 (symmetries, planes)"""
    planes: np.ndarray
    """uint8 (planes, points), scratch"""
    images: np.ndarray
    """uint64 (symmetries, words): the last described position under each symmetry"""


def new_table(game: Game, most_bytes: int) -> Table:
    planes = np.zeros((game.plane_count("stones"), game.point_count), np.uint8)
    words = -(-planes[1:].size // 64)
    capacity = min(max(most_bytes // (8 * words + ENTRY.itemsize + 8), _FIRST_SLOTS), _MAX_ENTRIES)
    return Table(
        keys=np.zeros((capacity, words), np.uint64),
        entries=np.zeros(capacity, ENTRY),
        slots=np.zeros(2 * capacity, np.int32),
        use=np.array([(0, _FIRST_SLOTS)], _USE),
        symmetries=game.symmetries,
        plane_symmetries=game.plane_symmetries,
        planes=planes,
        images=np.zeros((len(game.symmetries), words), np.uint64),
    )


@kernel
def describe(rules: Rules, table: Table, state: np.ndarray) -> int:
    """Fill `images`, and return which of them is the position's key."""
    planes, images = table.planes, table.images
    contract.observe(rules, state, planes)
    images[:] = 0
    for plane in range(1, len(planes)):  # The first only marks the board.
        for point in range(planes.shape[1]):
            if planes[plane, point]:
                for symmetry in range(len(images)):
                    before = (table.plane_symmetries[symmetry, plane] - 1) * planes.shape[1]
                    bit = before + table.symmetries[symmetry, point]
                    images[symmetry, bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)
    least = 0
    for symmetry in range(1, len(images)):
        if _compare(images[symmetry], images[least]) < 0:
            least = symmetry
    return least


@inline_kernel
def _compare(key: np.ndarray, other: np.ndarray) -> int:
    for word in range(len(key)):
        if key[word] != other[word]:
            return -1 if key[word] < other[word] else 1
    return 0


@inline_kernel
def _slot(table: Table, key: np.ndarray) -> int:
    """Where the index holds a key, or would."""
    mixed, slots = np.uint64(0), table.use[0].slots
    for word in key:
        mixed = (mixed ^ word ^ (word >> np.uint64(29))) * _MIXER
    slot = int(np.int64(((mixed >> np.uint64(32)) * np.uint64(slots)) >> np.uint64(32)))
    while table.slots[slot] and _compare(table.keys[table.slots[slot] - 1], key):
        slot = slot + 1 if slot + 1 < slots else 0
    return slot


@kernel
def find(table: Table, key: np.ndarray) -> int:
    return table.slots[_slot(table, key)] - 1


@inline_kernel
def is_full(table: Table) -> bool:
    return table.use[0].entries == len(table.entries)


@kernel
def add(table: Table, key: np.ndarray) -> int:
    """Make an entry for a key that is absent, in a table that is not full."""
    use = table.use[0]
    if 2 * use.entries >= use.slots:
        use.slots = min(2 * use.slots, len(table.slots))
        table.slots[: use.slots] = 0
        for entry in range(use.entries):
            table.slots[_slot(table, table.keys[entry])] = entry + 1
    entry = use.entries
    table.slots[_slot(table, key)] = entry + 1
    for word in range(len(key)):
        table.keys[entry, word] = key[word]
    table.entries[entry].best = ABSENT
    use.entries += 1
    return entry


@kernel
def add_proofs(table: Table, keys: np.ndarray, values: np.ndarray) -> None:
    """Into a table with room for them."""
    for index in range(len(keys)):
        entry = find(table, keys[index])
        table.entries[add(table, keys[index]) if entry == ABSENT else entry].value = values[index]
