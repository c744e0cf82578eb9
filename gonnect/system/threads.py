"""What threads may share, and how their work is waited for and abandoned.

Kernels release the GIL and check no index, so two threads in one array would crash the process.
An object that users hold, and that kernels change, therefore `takes_turns`.
"""

import functools
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])
Result = TypeVar("Result")

_LOOK_SECONDS = 0.1  # On Windows, Ctrl-C cannot end a wait. It is seen between waits.

_is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


class Turns:
    """An object's lock, as its `_turns`. A deep or pickled copy of the object gets its own."""

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Turns, ()


def takes_turns(method: Method) -> Method:
    """A thread that calls this method waits until no other is in such a method of the object."""

    @functools.wraps(method)
    def in_turn(self: Any, *arguments: Any, **options: Any) -> Any:
        with self._turns.lock:
            return method(self, *arguments, **options)

    return cast(Method, in_turn)


class _Abandoned(KeyboardInterrupt):
    """Ctrl-C for a thread of `in_threads`."""


def end_if_abandoned() -> None:
    """Long work calls this several times a second, in case it runs under `in_threads`."""
    if _is_abandoned.get()():
        raise _Abandoned


def in_threads(
    jobs: Sequence[Callable[[], Result]],
    *,
    until: Callable[[], bool] = lambda: False,
    pool: ThreadPoolExecutor | None = None,
) -> list[Result]:
    """Run each job on a thread of its own, and return the results of those that finish.

    All are abandoned once `until()` holds, one fails, or the caller is interrupted or abandoned.
    A `pool` of the caller's is shut down at the end.
    """
    ended, is_caller_abandoned = threading.Event(), _is_abandoned.get()
    results: dict[int, Result] = {}

    def run(number: int, job: Callable[[], Result]) -> None:
        _is_abandoned.set(lambda: ended.is_set() or until() or is_caller_abandoned())
        with suppress(_Abandoned):
            results[number] = job()

    with pool or ThreadPoolExecutor(len(jobs)) as threads:
        try:
            wait_for([threads.submit(run, *numbered) for numbered in enumerate(jobs)])
        finally:
            ended.set()
    end_if_abandoned()
    return [results[number] for number in sorted(results)]


def wait_for(futures: Iterable[Future[Any]]) -> None:
    """Until all are done, or one has failed. Its error is raised here."""
    waiting = set(futures)
    while waiting:
        done, waiting = wait(waiting, _LOOK_SECONDS, FIRST_EXCEPTION)
        for future in done:
            future.result()


def join(thread: threading.Thread, seconds: float) -> None:
    """As `Thread.join`, but it can be interrupted and abandoned."""
    deadline = time.monotonic() + seconds
    while thread.is_alive() and (left := deadline - time.monotonic()) > 0:
        end_if_abandoned()
        thread.join(min(left, _LOOK_SECONDS))
