"""The folder of a sweep's job. It is found by its settings, so no job takes over another's."""

from collections.abc import Collection
from itertools import count
from pathlib import Path

from gonnect.runs import Run

from ..config import UNSAVED, TrainConfig, is_within
from .resolving import saved_config

_BUDGET = {"minutes", "samples"}
_NO_PART_OF_A_RECIPE = *UNSAVED, "device", "threads", "cluster", "checkpoint", "hydra"


def job_folder(sweep: Path, number: int, asked: TrainConfig, swept: Collection[str]) -> Path:
    """A run with these settings, or a free one. Its budget may differ, unless that is `swept`."""
    for folder in sorted(sweep.glob("*")):
        found = _differences(folder, asked)
        if found is not None and found <= _BUDGET.difference(swept):
            return folder
    folders = (sweep / str(other) for other in count(number))
    return next(folder for folder in folders if not Run(folder).exists)


def _differences(folder: Path, asked: TrainConfig) -> set[str] | None:
    """Among the settings that either side has named. None if the folder holds no run."""
    if not (Run(folder).exists and (saved := saved_config(folder))):
        return None
    named = [*asked.plan.named, *saved.plan.named]
    old, new = saved.flat(), asked.flat()

    def differs(key: str) -> bool:
        if key in asked.plan.keys:
            return key in saved.plan.named
        return key in saved.plan.keys or old.get(key) != new.get(key)

    keys = (key for key in new if is_within(key, named))
    return {key for key in keys if not is_within(key, _NO_PART_OF_A_RECIPE) and differs(key)}
