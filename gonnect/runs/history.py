"""What a run's folder tells of its past: the settings that it had, and what it inherited."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from gonnect.files import check_version, json_objects, write_atomically
from gonnect.files.yaml_files import flattened, read_yaml
from gonnect.runs import Run

CHANGES_VERSION = 1

Settings = dict[str, Any]
"""By dotted keys."""
Changes = Mapping[str, tuple[Any, Any]]
"""The old and the new value of each."""


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Changes:
    pairs = ((key, (old.get(key), new.get(key))) for key in {**old, **new})
    return {key: (before, after) for key, (before, after) in pairs if before != after}


def log_changes(run: Run, changes: Changes, seconds: float, samples: int) -> None:
    """Lines from that moment on are dropped: the run has gone back to before them."""
    moment = {"format_version": CHANGES_VERSION, "seconds": seconds, "samples": samples}
    lines = [line for line in _changes(run) if line["seconds"] < seconds]
    lines += (moment | {"key": key, "old": old, "new": new} for key, (old, new) in changes.items())
    if lines or run.changes.exists():
        write_atomically(run.changes, "".join(json.dumps(line) + "\n" for line in lines).encode())


def settings_before(run: Run, seconds: float) -> Settings:
    """The values that were in force, of the settings that changed at that moment or later."""
    later = (line for line in reversed(_changes(run)) if line["seconds"] >= seconds)
    return {line["key"]: line["old"] for line in later}


def settings_over_time(run: Path) -> list[Settings]:
    """Those that it began with, and those after each moment at which some changed."""
    first = dict(flattened(read_yaml(Run(run).config))) | settings_before(Run(run), 0)
    versions = [first]
    for _, lines in groupby(_changes(Run(run)), lambda line: line["seconds"]):
        versions.append(versions[-1] | {line["key"]: line["new"] for line in lines})
    return versions


def _changes(run: Run) -> list[dict[str, Any]]:
    lines = list(_lines(run.changes))
    for line in lines:
        check_version(run.changes, line.get("format_version"), CHANGES_VERSION)
    return [
        line
        for line in lines
        if {"old", "new"} <= line.keys()
        and isinstance(line.get("key"), str)
        and isinstance(line.get("seconds"), int | float)
    ]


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
