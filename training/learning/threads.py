"""How many threads a step on the CPU should take.

They wait for one another at every layer. So where other work takes a core from one of them, a
step on many threads is several times slower than on one.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..network.devices import use_threads

_LEAST_PAUSE, _PAUSE_STEPS = 10.0, 100  # Between tries of a slower count: seconds, and its steps.


class ThreadChoice:
    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._seconds: dict[int, float] = {}
        self._stale_at: dict[int, float] = {}
        self._last = 0

    @contextmanager
    def step(self, most: int) -> Iterator[int]:
        """Inside, torch has the count that has lately been fastest, or one that is due a try."""
        most = min(most, self._cores)  # More would spin for minutes.
        counts, started = [most >> n for n in range(most.bit_length())], time.perf_counter()
        stale = [count for count in counts if self._stale_at.get(count, 0) <= started]
        count = stale[0] if stale else min(counts, key=self._seconds.__getitem__)
        use_threads(count)
        yield count
        now = time.perf_counter()
        if count == self._last:  # The first step after a change also rebuilds torch's caches.
            before = now - started if stale else self._seconds[count]
            self._seconds[count] = 0.8 * before + 0.2 * (now - started)
            self._stale_at[count] = now + max(_LEAST_PAUSE, _PAUSE_STEPS * self._seconds[count])
        self._last = count
