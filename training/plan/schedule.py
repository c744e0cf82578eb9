"""Settings that change within a run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from itertools import pairwise
from typing import Any, NamedTuple

from gonnect.errors import BadInput

from ..config import TrainConfig

SCHEDULE = "schedule."
GROWING = "features", "model.blocks", "model.channels", "model.head_channels"
_SCHEDULED = *GROWING, "search.*", "selfplay.*", "replay.*", "rehearsal.*", "learner.*"
_MOST_STEPS = 200


class Step(NamedTuple):
    moment: float
    """Up to 1, a share of the budget. Above, a count of samples."""
    key: str
    value: Any

    @property
    def name(self) -> str:
        return f"{self.key}={self.value} at {self.when}"

    @property
    def when(self) -> str:
        return f"{100 * self.moment:g}%" if self.moment <= 1 else f"{self.moment:,.0f} samples"

    def is_due(self, samples: int, budget_spent: float | None) -> bool:
        if self.moment > 1:
            return samples >= self.moment
        return (budget_spent or 0) >= self.moment


class Schedule:
    """A step that was taken stays taken, even if a longer budget puts its moment ahead again."""

    def __init__(self, config: TrainConfig, taken: Iterable[str] = ()) -> None:
        self._config = config
        self.steps = sorted(_steps(config), key=lambda step: step.moment)
        self.taken = set(taken)

    def advance(self, samples: int, budget_spent: float | None) -> list[Step]:
        """Take the steps that are due, and return them."""
        waiting = (step for step in self.steps if step.name not in self.taken)
        due = [step for step in waiting if step.is_due(samples, budget_spent)]
        self.taken.update(step.name for step in due)
        return due

    def in_force(self) -> TrainConfig:
        return self._after(step for step in self.steps if step.name in self.taken)

    def from_now_on(self) -> TrainConfig:
        """The settings in force, with a schedule of only the steps to come."""
        ahead: dict[str, list[list[Any]]] = {}
        for step in self.steps:
            if step.name not in self.taken:
                ahead.setdefault(SCHEDULE + step.key, []).append([step.moment, step.value])
        return replace(self.in_force(), schedule={}).changed(ahead)

    def stages(self) -> list[TrainConfig]:
        """The settings at the start, and after each moment."""
        moments = sorted({-1, *(step.moment for step in self.steps)})
        return [self._after(s for s in self.steps if s.moment <= moment) for moment in moments]

    def _after(self, steps: Iterable[Step]) -> TrainConfig:
        return self._config.changed({step.key: step.value for step in steps})


def _steps(config: TrainConfig) -> Iterator[Step]:
    if sum(len(steps) for steps in config.steps().values() if type(steps) is list) > _MOST_STEPS:
        raise BadInput(f"the schedule has over {_MOST_STEPS} steps, which is the limit")
    for key, steps in config.steps().items():
        is_rate = key.startswith("optimizer.") and not key.endswith("_")
        if not (is_rate or any(fnmatch(key, pattern) for pattern in _SCHEDULED)):
            known = ", ".join([*_SCHEDULED, "optimizer.*"])
            raise BadInput(f"{key} cannot follow a schedule; these can: {known}")
        if not (isinstance(steps, list) and all(map(_is_step, steps))):
            raise BadInput(
                f"schedule.{key} takes [[MOMENT,VALUE],...], where a moment is a share of the "
                "budget, as in 0.5, or a count of samples"
            )
        for (earlier, _), (later, _) in pairwise(steps):
            if earlier >= later or (earlier <= 1) != (later <= 1):
                raise BadInput(f"schedule.{key}: its moments must rise, and be of one kind")
        for moment, value in steps:
            if 0 < moment <= 1 and config.budget_spent(0, 0) is None:
                raise BadInput(f"schedule.{key}: with no budget, moments are counts of samples")
            yield Step(moment, key, value)


def _is_step(step: object) -> bool:
    match step:
        case [int() | float() as moment, _]:
            return 0 <= moment < 1e15
    return False
