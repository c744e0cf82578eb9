"""How far a run has come: its counts, its clock and its budget."""

import time

from .config import TrainConfig
from .events import Counters
from .learning.learner import Learner


class Progress:
    def __init__(self, config: TrainConfig, learner: Learner) -> None:
        self._config, self.learner = config, learner
        self.games = 0
        self.earlier_seconds = 0.0
        self._started: float | None = None

    def start_clock(self) -> None:
        self._started = time.monotonic()

    @property
    def counters(self) -> Counters:
        running = 0.0 if self._started is None else time.monotonic() - self._started
        learner = self.learner
        return Counters(self.earlier_seconds + running, self.games, learner.samples, learner.steps)

    @property
    def budget_spent(self) -> float | None:
        now = self.counters
        return self._config.budget_spent(now.seconds, now.samples)

    @property
    def is_spent(self) -> bool:
        return (self.budget_spent or 0) >= 1
