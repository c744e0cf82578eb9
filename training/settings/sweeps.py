"""A sweep's jobs. Each finds its folder by its request, so that none takes over another's."""

from collections.abc import Collection, Sequence
from itertools import count, product
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser

from gonnect.errors import BadInput
from gonnect.files.yaml_files import is_within
from gonnect.runs import Run

from ..plan.request import OPEN, Request
from ..storage.saved import UNSAVED, stored_request
from .composing import one_line_errors
from .overrides import forgiving

_NO_PART_OF_A_RECIPE = *UNSAVED, "device", "threads", "cluster", "checkpoint"


def jobs_of(overrides: Sequence[str]) -> list[tuple[str, ...]]:
    """Every combination, as Hydra's basic sweeper makes them."""
    choices = []
    with one_line_errors():
        for word in overrides:
            (parsed,) = OverridesParser.create().parse_overrides([forgiving(word)])
            if parsed.is_sweep_override() and not parsed.is_discrete_sweep():
                raise BadInput(f"{word}: a sweep takes a list or a range of values")
            values = parsed.sweep_string_iterator() if parsed.is_sweep_override() else ()
            choices.append([f"{word.partition('=')[0]}={value}" for value in values] or [word])
    return list(product(*choices))


def job_folder(sweep: Path, number: int, job: Request, swept: Collection[str]) -> Path:
    """A run with this request, or a free folder. Its budget may differ, unless that is `swept`."""
    ignored = [*_NO_PART_OF_A_RECIPE, *({"minutes", "samples"} - set(swept))]
    for run in map(Run, sorted(sweep.glob("*"))):
        if run.exists:
            old = stored_request(run)
            theirs, ours = (one.named if job["fork"] else one.all for one in (old, job))
            keys = (key for key in {*old.named, *job.named} if not is_within(key, ignored))
            if all(theirs.get(key, OPEN) == ours.get(key, OPEN) for key in keys):
                return run.path
    folders = (sweep / str(other) for other in count(number))
    return next(folder for folder in folders if not Run(folder).exists)
