"""Batches from the replay, on the learner's device."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def feed(draw: Callable[[], Item], *, prefetch: bool) -> Generator[Item, None, None]:
    """With `prefetch`, each is made while the device works on the one before."""
    while not prefetch:
        yield draw()
    with ThreadPoolExecutor(1, "prefetch") as thread:  # Closing waits for the draw in progress.
        coming = thread.submit(draw)
        while True:
            item, coming = coming.result(), thread.submit(draw)
            yield item
