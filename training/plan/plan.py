"""A plan: the stage that is in force, and the steps that lead to the later ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple, Self

from gonnect.errors import BadInput

from ..stage import Stage
from .request import SCHEDULE, Request

_READ_WITH_THE_DATA = "replay.value_lambda", "replay.length_penalty", "replay.max_positions"


class Step(NamedTuple):
    moment: float
    """Up to 1, a share of the budget. Above, a count of samples."""
    key: str
    value: Any


@dataclass(frozen=True)
class Plan:
    request: Request
    machine: str
    """The one that it was made for."""
    stage: Stage
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, request: Request, machine: str, settings: Mapping[str, Any]) -> Self:
        """From what `flat` gives. Every stage is checked."""
        schedule = {key: steps for key, steps in settings.items() if key.startswith(SCHEDULE)}
        stage = Stage.of({key: value for key, value in settings.items() if key not in schedule})
        steps = [
            Step(moment, key.removeprefix(SCHEDULE), value)
            for key, changes in schedule.items()
            for moment, value in changes
        ]
        for moment, key, _ in steps:
            if 0 < moment <= 1 and stage.budget_spent(0, 0) is None:
                raise BadInput(f"{SCHEDULE}{key}: with no budget, moments are counts of samples")
            if stage.data and key in _READ_WITH_THE_DATA:
                raise BadInput(f"{key} cannot follow a schedule under data=, which is read once")
        plan = cls(request, machine, stage, tuple(sorted(steps, key=lambda step: step[:2])))
        plan.stages()
        return plan

    def flat(self) -> dict[str, Any]:
        settings = self.stage.flat()
        for moment, key, value in self.steps:
            settings.setdefault(SCHEDULE + key, []).append([moment, value])
        return settings

    def at(self, seconds: float, samples: int) -> Self:
        """With the steps taken that are due by then. It is the same object if none is."""
        spent = self.stage.budget_spent(seconds, samples) or 0
        due = [
            step for step in self.steps if step.moment <= (samples if step.moment > 1 else spent)
        ]
        if not due:
            return self
        stage = self.stage.changed({step.key: step.value for step in due})
        return replace(self, stage=stage, steps=tuple(s for s in self.steps if s not in due))

    def stages(self) -> list[Stage]:
        """The one in force, and the one after each moment."""
        stages = [self.stage]
        for _, steps in groupby(self.steps, lambda step: step.moment):
            stages.append(stages[-1].changed({step.key: step.value for step in steps}))
        return stages
