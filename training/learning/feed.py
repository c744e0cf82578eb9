"""Batches from the replay, on the learner's device."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def feed(draw: Callable[[], Item], count: int, threads: int) -> Generator[Item, None, None]:
    """So many draws. With `threads`, they are made while the device works on those before."""
    if not threads:
        yield from (draw() for _ in range(count))
        return
    with ThreadPoolExecutor(threads, "sampler") as pool:  # Closing waits for those in progress.
        coming = deque(pool.submit(draw) for _ in range(min(threads, count)))
        for left in reversed(range(count)):
            item = coming.popleft().result()
            if len(coming) < left:
                coming.append(pool.submit(draw))
            yield item
