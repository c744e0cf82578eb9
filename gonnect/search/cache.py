"""An evaluator that remembers its latest answers: each search meets part of the last one again."""

import copy
from typing import NamedTuple, Self

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.search.evaluator import Evaluator
from gonnect.search.keys import key_of
from gonnect.system.threads import Turns

_SLOTS_PER_ANSWER = 8


class _Memory(NamedTuple):
    """A ring of answers, in which the newest replaces the oldest."""

    slots: np.ndarray  # int32: by key, where in the ring to look
    keys: np.ndarray  # uint64 (answers,)
    logits: np.ndarray  # float32 (answers, moves)
    values: np.ndarray  # float32 (answers,)
    written: np.ndarray  # int64 (1,)


class _Batch(NamedTuple):
    keys: np.ndarray  # uint64 (batch,)
    missed: np.ndarray  # int32 (batch,): the rows that go on to the network
    logits: np.ndarray  # float32 (batch, moves)
    values: np.ndarray  # float32 (batch,)


class CachedEvaluator:
    def __init__(self, network: Evaluator, move_count: int, answers: int) -> None:
        self._turns = Turns()
        self._memory = _Memory(
            np.zeros(_SLOTS_PER_ANSWER * answers, np.int32),
            np.zeros(answers, np.uint64),
            np.zeros((answers, move_count), np.float32),
            np.zeros(answers, np.float32),
            np.zeros(1, np.int64),
        )
        self._equip(network)

    def twin(self, network: Evaluator) -> Self:
        """For another thread, with the same memory."""
        other = copy.copy(self)
        other._equip(network)
        return other

    def _equip(self, network: Evaluator) -> None:
        self._network, self.planes = network, network.planes
        count, move_count = len(self.planes), self._memory.logits.shape[1]
        self._rows = self.planes.reshape(count, -1)
        self._batch = _Batch(
            np.zeros(count, np.uint64),
            np.zeros(count, np.int32),
            np.zeros((count, move_count), np.float32),
            np.zeros(count, np.float32),
        )
        self._misses = 0

    def submit(self, count: int) -> None:
        with self._turns.lock:
            self._misses = _recall(self._memory, self._batch, self._rows, count)
        if self._misses:
            self._network.submit(self._misses)

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        if self._misses:
            answers = self._network.wait()
            with self._turns.lock:
                _remember(self._memory, self._batch, self._misses, *answers)
        return self._batch.logits, self._batch.values


@kernel
def _recall(memory: _Memory, batch: _Batch, rows: np.ndarray, count: int) -> int:
    """Answer the rows that are known, move the others to the front, and count those."""
    misses = 0
    for row in range(count):
        key = batch.keys[row] = key_of(rows[row], 0)
        at = memory.slots[key % np.uint64(len(memory.slots))]
        if memory.keys[at] == key:
            _copy(memory.logits[at], batch.logits[row])
            batch.values[row] = memory.values[at]
        else:
            if misses < row:
                _copy(rows[row], rows[misses])
            batch.missed[misses] = row
            misses += 1
    return misses


@kernel
def _remember(
    memory: _Memory, batch: _Batch, misses: int, logits: np.ndarray, values: np.ndarray
) -> None:
    for miss in range(misses):
        row, at = batch.missed[miss], (memory.written[0] + miss) % len(memory.keys)
        key = memory.keys[at] = batch.keys[row]
        memory.slots[key % np.uint64(len(memory.slots))] = at
        memory.values[at] = batch.values[row] = values[miss]
        _copy(logits[miss], memory.logits[at])
        _copy(logits[miss], batch.logits[row])
    memory.written[0] += misses


@inline_kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for at in range(len(source)):
        target[at] = source[at]
