"""Running searches beside the server: a few at a time, and only while somebody waits for them."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

Result = TypeVar("Result")

MAX_RUNNING = 4
MAX_WAITING = 12


class Searches:
    def __init__(self) -> None:
        self._running = asyncio.Semaphore(MAX_RUNNING)
        self._stops: set[threading.Event] = set()

    async def run(
        self,
        search: Callable[[threading.Event], Result],
        abandoned: Callable[[], Awaitable[object]],
    ) -> Result:
        """Call `search(stop)` on a thread. `stop` is set if `abandoned()` returns first."""
        if len(self._stops) >= MAX_RUNNING + MAX_WAITING:
            raise HTTPException(503, "the bot is busy with other games; try again in a moment")
        stop = threading.Event()
        self._stops.add(stop)
        watcher = asyncio.ensure_future(abandoned())
        watcher.add_done_callback(lambda _: stop.set())
        try:
            async with self._running:
                return await run_in_threadpool(search, stop)
        finally:
            watcher.cancel()
            self._stops.remove(stop)

    def stop_all(self) -> None:
        for stop in self._stops:
            stop.set()
