"""An outside program that speaks the Go Text Protocol, and that may misbehave in any way."""

import os
import shlex
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple

import psutil

from gonnect.errors import BadInput
from gonnect.players.player import Forfeit
from gonnect.system.threads import join

MAX_ANSWER_BYTES = 1 << 20
GRACE_SECONDS = 2  # For a program to end by itself.


class Answer(NamedTuple):
    ok: bool
    text: str


class GtpProcess:
    def __init__(self, command: str, timeout: float) -> None:
        """Start the program, without a shell. `timeout` is the seconds allowed for each answer."""
        pipe = subprocess.PIPE
        try:
            self._process = psutil.Popen(_arguments(command), stdin=pipe, stdout=pipe, stderr=pipe)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise BadInput(f"cannot start the engine {command[:200]!r}: {reason}") from None
        self._timeout = timeout
        self._family: set[psutil.Process] = {self._process}
        self._end_family = weakref.finalize(self, _end, self._family)  # Also called at exit.
        self._complaints: deque[bytes] = deque(maxlen=1)
        self._listener = _in_thread(_keep_last_line, self._process.stderr, self._complaints)
        self._asking: threading.Thread | None = None

    def ask(self, command: str) -> Answer:
        """Raises `Forfeit` if no answer comes, and is then good only for `close`."""
        answers: list[Answer] = []
        is_first = self._asking is None
        self._asking = _in_thread(self._exchange, command, answers)
        join(self._asking, self._timeout)
        if is_first:  # A launcher's children cannot be traced once it has died.
            _add_descendants(self._family)
        if answers:
            return answers[0]
        if self._asking.is_alive():
            raise Forfeit(f"did not answer {command!r} within {self._timeout:g} s")
        raise Forfeit(f"{self._fate()} at {command!r}{self._last_words()}")

    def close(self, *, politely: bool = True) -> None:
        """End the program and all that it started."""
        _add_descendants(self._family)
        if politely:
            self._timeout = GRACE_SECONDS
            with suppress(Forfeit):
                self.ask("quit")
                self._exit_status()
        self._end_family()
        if self._asking:
            self._asking.join(GRACE_SECONDS)
        if not (self._asking and self._asking.is_alive()):  # Else closing would wait for it.
            for stream in self._process.stdin, self._process.stdout:
                with suppress(OSError):
                    stream.close()

    def _exchange(self, command: str, answers: list[Answer]) -> None:
        with suppress(OSError):
            self._process.stdin.write(f"{command}\n".encode())
            self._process.stdin.flush()
            if answer := _read_answer(self._process.stdout):
                answers.append(answer)

    def _exit_status(self) -> int | None:
        with suppress(psutil.TimeoutExpired):
            return int(self._process.wait(GRACE_SECONDS) or 0)
        return None

    def _fate(self) -> str:
        status = self._exit_status()
        if status is None:
            return "stopped speaking GTP"
        self._listener.join(GRACE_SECONDS)
        return f"died with exit status {status}"

    def _last_words(self) -> str:
        return "".join(
            f", saying {line.decode(errors='replace').strip()[:200]!r}"
            for line in self._complaints.copy()
        )


def _arguments(command: str) -> str | list[str]:
    if sys.platform == "win32":
        return command  # Each Windows program splits its own command line.
    program, *rest = shlex.split(command)
    return [os.path.expanduser(program), *rest]  # noqa: PTH111 (Path would drop a leading ./)


def _in_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _read_answer(stream: IO[bytes]) -> Answer | None:
    """Skips what precedes it, such as a banner. None if the output ends, or never does."""
    lines: list[str] = []
    left = MAX_ANSWER_BYTES
    while data := stream.readline(left):
        left -= len(data)
        line = data.decode("utf-8-sig", "replace").strip()
        if lines and not line:
            return Answer(lines[0][0] == "=", "\n".join(lines)[1:].strip())
        if lines or line.startswith(("=", "?")):
            lines.append(line)
    return None


def _keep_last_line(stream: IO[bytes], kept: deque[bytes]) -> None:
    with stream:
        while line := stream.readline(4096):
            if line.strip():
                kept.append(line)


def _add_descendants(family: set[psutil.Process]) -> None:
    for member in list(family):
        with suppress(psutil.Error):
            family.update(member.children(recursive=True))


def _end(family: set[psutil.Process]) -> None:
    _add_descendants(family)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    psutil.wait_procs([m for m in family if isinstance(m, psutil.Popen)], GRACE_SECONDS)
