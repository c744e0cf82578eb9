"""What commands show while they work. All of it goes to stderr, to keep stdout for results."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from gonnect.errors import UnknownBoard

PLAIN_LINE_SECONDS = 10


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """A warning of ours is one plain line, without Python's file and line number."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        if category is not UnknownBoard:
            return usual(message, category, *rest, **named)
        with suppress(OSError):  # A GTP client may have closed stderr.
            note(str(message))

    with warnings.catch_warnings(action="always", category=UnknownBoard):
        warnings.showwarning = show
        yield


@cache
def announce_compiling() -> None:
    """Say so, once, if a kernel is missing from the cache: the wait would look like a hang."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, compilation: Any) -> None:
            if not self.said:
                note("Compiling for this machine. It happens once, and takes up to a minute.")
            self.said = True

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", Announcer())


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields a function that adds to the work done: a bar on a terminal, else plain lines."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    if console.is_terminal:
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console, transient=True) as bar:
            task = bar.add_task(escape(label), total=total)
            yield lambda count: bar.advance(task, count)
        return
    done, shown = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, shown
        done += count
        if time.monotonic() - shown >= PLAIN_LINE_SECONDS:
            note(f"{label}: {done}" + (f" of {total}" if total else ""))
            shown = time.monotonic()

    yield advance
