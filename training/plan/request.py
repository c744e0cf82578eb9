"""A request: what the user asked for, and no more. The plan fills in what it leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field

from gonnect.errors import BadInput
from gonnect.files.validation import validated
from gonnect.files.yaml_files import is_within

from ..stage import typed

OPEN = "???"
"""Hydra's mark for a value that is not given."""
SCHEDULE = "schedule."
GROWING = "features", "model.blocks", "model.channels", "model.head_channels"
_SCHEDULED = *GROWING, "search", "selfplay", "replay", "rehearsal", "learner", "optimizer"
_MOST_STEPS = 200


@dataclass(frozen=True)
class Request:
    """Both parts are by dotted keys, and their values are checked one by one."""

    named: Mapping[str, Any]
    """On a command line, or by editing a run's config.yaml."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """What the config files and the preset said when the run began."""

    def __post_init__(self) -> None:
        for part in "named", "defaults":
            checked = {key: _checked(key, value) for key, value in getattr(self, part).items()}
            object.__setattr__(self, part, checked)
        if sum(len(v) for k, v in self.given.items() if k.startswith(SCHEDULE)) > _MOST_STEPS:
            raise BadInput(f"the schedule has over {_MOST_STEPS} steps, which is the limit")

    @cached_property
    def all(self) -> dict[str, Any]:
        return {**self.defaults, **self.named}

    @cached_property
    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self.all.items() if value != OPEN}

    def __getitem__(self, key: str) -> Any:
        return self.given.get(key)

    def naming(self, settings: Mapping[str, Any]) -> Self:
        return type(self)({**self.named, **settings}, self.defaults)

    def assuming(self, settings: Mapping[str, Any]) -> Self:
        return type(self)(self.named, {**self.defaults, **settings})


def _checked(key: str, value: Any) -> Any:
    if value == OPEN or not key.startswith(SCHEDULE):
        return value if value == OPEN else typed(key, value)
    setting = key.removeprefix(SCHEDULE)
    if not is_within(setting, _SCHEDULED) or setting.endswith("_"):
        raise BadInput(f"{setting} cannot follow a schedule; these can: {', '.join(_SCHEDULED)}")
    try:
        steps = validated(list[tuple[Annotated[float, Field(ge=0, lt=1e15)], Any]], value)
    except BadInput:
        raise BadInput(
            f"{key} takes [[MOMENT,VALUE],...], where a moment is a share of the budget, as in "
            "0.5, or a count of samples"
        ) from None
    if any(a >= b or (a <= 1) != (b <= 1) for (a, _), (b, _) in pairwise(steps)):
        raise BadInput(f"{key}: its moments must rise, and be of one kind")
    return [[moment, typed(setting, new)] for moment, new in steps]
