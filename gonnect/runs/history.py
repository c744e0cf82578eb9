"""What a run's folder tells of its past: the settings that it had, and what it inherited."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gonnect.files import check_version, json_objects
from gonnect.files.yaml_files import flattened, read_yaml
from gonnect.runs import Run

CHANGES_VERSION = 1

Settings = dict[str, Any]
"""By dotted keys."""


def settings_over_time(run: Path) -> list[Settings]:
    """Those that it began with, and those after each resume that changed some."""
    versions, moment = [dict(flattened(read_yaml(Run(run).config)))], None
    for change in reversed([*_lines(Run(run).changes)]):
        check_version(Run(run).changes, change.get("format_version"), CHANGES_VERSION)
        if moment != (moment := (change.get("seconds"), change.get("samples"))):
            versions.insert(0, versions[0])
        key = str(change.get("key"))
        others = {name: value for name, value in versions[0].items() if not is_under(name, key)}
        versions[0] = others | dict(flattened({key: change.get("old")}))
    return versions


def changed_since(run: Path, seconds: float) -> list[str]:
    """The settings that a resume changed at that moment of the run, or later."""
    moments = ((line.get("key"), line.get("seconds")) for line in _lines(Run(run).changes))
    return sorted(
        {str(key) for key, at in moments if isinstance(at, int | float) and at >= seconds}
    )


def is_under(name: str, key: str) -> bool:
    """Whether a setting is `key`, or a part of it."""
    return f"{name}.".startswith(f"{key}.")


def inherited_cost(checkpoint: Path, compute: dict[str, Any]) -> dict[str, Any]:
    """How much of the `compute` of a run's oldest checkpoint was spent before the run began."""
    samples = int(checkpoint.name)  # The run's own.
    if not samples:
        return compute
    if compute.get("samples", 0) <= samples:
        return {}
    # The checkpoint of the start was deleted, but each save is measured as well.
    lines = [{"samples": 0, "seconds": 0, "games": 0}, *_lines(Run(checkpoint.parents[1]).metrics)]
    own = {"samples": samples}
    for key in "seconds", "games":
        curve = [(line["samples"], line[key]) for line in lines if {"samples", key} <= line.keys()]
        own[key] = np.interp(samples, *np.transpose(curve)).item()
    return {key: compute[key] - own[key] for key in own.keys() & compute.keys()}


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    return json_objects(path.read_text("utf-8-sig", "replace") if path.is_file() else "")
