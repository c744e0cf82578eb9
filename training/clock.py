"""The time that a run has trained, across resumes."""

import time


class Clock:
    def __init__(self, earlier: float = 0.0) -> None:
        self._earlier = earlier
        self._started: float | None = None

    def start(self) -> None:
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return self._earlier + (0.0 if self._started is None else time.monotonic() - self._started)
