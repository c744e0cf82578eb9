"""One way to stop. SIGTERM, SIGHUP, SIGUSR1 and a closed pipe all act as Ctrl-C does.

That raises `KeyboardInterrupt` in the main thread, which abandons the work of its other threads.
Work that has something to save takes it as an event instead, with `stop_on_signals`.
"""

import errno
import os
import select
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TextIO

from gonnect.system.patching import patched

_LOOK_SECONDS = 0.1
_REPEAT_SECONDS = 1.0  # Launchers often pass a signal on twice.


@contextmanager
def stop_on_signals(stop: threading.Event) -> Iterator[None]:
    """Inside, a signal only sets `stop`, however often it comes."""
    with _handling(lambda _: stop.set()):
        yield


@contextmanager
def stoppable(*, by_closed_pipe: bool = True) -> Iterator[None]:
    """Around a command. One that is stopped ends in `KeyboardInterrupt` or `BrokenPipeError`."""
    interrupted_at: list[float] = []

    def on_signal(number: int) -> None:
        if number != signal.SIGINT:
            _press_ctrl_c()  # A library, such as the web server, may have taken that over.
        elif not interrupted_at or time.monotonic() > interrupted_at[-1] + _REPEAT_SECONDS:
            interrupted_at.append(time.monotonic())
            raise KeyboardInterrupt

    def on_unraisable(report: Any, usual: Any = sys.unraisablehook) -> None:
        """Python drops an exception in a finalizer, or in a callback such as the compiler's."""
        if not isinstance(report.exc_value, KeyboardInterrupt):
            usual(report)
        elif interrupted_at:
            interrupted_at[-1] -= _REPEAT_SECONDS
            again = threading.Timer(_LOOK_SECONDS, _press_ctrl_c)
            stack.callback(again.cancel)
            again.start()

    pipes = _Pipes()
    try:
        with _handling(on_signal), ExitStack() as stack:
            stack.enter_context(patched(sys, "unraisablehook", on_unraisable))
            if by_closed_pipe and _is_main_thread():
                stack.enter_context(pipes.watched())
            yield
    except (KeyboardInterrupt, Exception):
        if not interrupted_at:
            raise
        # A library that was interrupted may have raised an error of its own.
        raise (BrokenPipeError if pipes.has_closed else KeyboardInterrupt) from None


def discard_output(descriptor: int) -> None:
    """From now on, writing to a stream that nobody reads succeeds."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)


class _Pipes:
    """Turns the loss of stdout's or stderr's reader into one Ctrl-C, and no write into an error."""

    def __init__(self) -> None:
        self._closed = threading.Lock()  # Taken by whoever notices first, and never released.

    @property
    def has_closed(self) -> bool:
        return self._closed.locked()

    @contextmanager
    def watched(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=[done], daemon=True)
        with ExitStack() as stack:
            for stream in filter(None, {sys.stdout, sys.stderr}):
                for name in "write", "flush":
                    stack.enter_context(patched(stream, name, self._guarded(stream, name)))
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(done.set)
            yield

    def _watch(self, done: threading.Event) -> None:
        """For a command that is silent for long. On Windows only a write can tell."""
        if sys.platform != "win32":
            poll = select.poll()
            for descriptor in 1, 2:
                with suppress(OSError):
                    if stat.S_ISFIFO(os.fstat(descriptor).st_mode):
                        poll.register(descriptor, 0)  # Errors are reported unasked.
            while not done.wait(_LOOK_SECONDS):
                for descriptor, _ in poll.poll(0):
                    self._lose(descriptor)

    def _guarded(self, stream: TextIO, name: str) -> Callable[..., Any]:
        method, is_terminal = getattr(stream, name), stream.isatty()

        def guarded(*arguments: Any) -> Any:
            try:
                return method(*arguments)
            except OSError as error:
                if is_terminal and error.errno == errno.EIO:
                    discard_output(stream.fileno())  # Whether to stop too is for SIGHUP to say.
                elif error.errno in (errno.EPIPE, errno.EINVAL):  # The second is Windows's.
                    self._lose(stream.fileno())
                else:
                    raise
            return method(*arguments)

        return guarded

    def _lose(self, descriptor: int) -> None:
        discard_output(descriptor)
        if self._closed.acquire(blocking=False):
            _press_ctrl_c()


@contextmanager
def _handling(handler: Callable[[int], None]) -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGUSR1)  # Slurm scripts send it before the time limit.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
            numbers.append(signal.SIGHUP)
    with ExitStack() as stack:
        for number in numbers if _is_main_thread() else ():
            before = signal.signal(number, lambda number, _: handler(number))
            stack.callback(signal.signal, number, before or signal.SIG_DFL)
        yield


def _press_ctrl_c() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # Aimed at the main thread, it also ends a read or a wait there.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
