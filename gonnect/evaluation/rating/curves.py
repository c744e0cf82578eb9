"""Elo against the cost of training: a curve for each recipe, and their numbers as a table."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.files import as_csv
from gonnect.evaluation.rating.recipes import Groups, means_at, split_by_network
from gonnect.evaluation.rating.standings import Standings
from gonnect.files import home_expanded
from gonnect.files.yaml_files import is_within
from gonnect.outputs import Kind, head, write_output
from gonnect.runs.history import Settings, settings_over_time

_NO_PART_OF_A_RECIPE = "seed", "plan", "format_version"


class Point(NamedTuple):
    cost: float
    elo: Estimate


def _holds_curves(path: Path) -> bool:
    return head(path).removeprefix(codecs.BOM_UTF8).startswith(b"recipe,runs,")


CURVES = Kind("a table of curves", (".csv",), _holds_curves)


def curves(standings: Standings, groups: Groups, unit: str) -> dict[str, list[Point]]:
    """Each group's mean, over the stretch that all of its runs cover."""
    costs = {run: [e.spent(unit) for e in entrants] for run, entrants in standings.runs.items()}
    ends = {label: min(costs[run][-1] for run in runs) for label, runs in groups.items()}
    starts = {label: max(costs[run][0] for run in runs) for label, runs in groups.items()}

    def point(label: str, cost: float) -> Point:
        present = {k: groups[k] for k in groups if k == label or starts[k] <= cost <= ends[k]}
        return Point(cost, means_at(standings, present, cost, unit)[label][0])

    found = {}
    for label, runs in groups.items():
        finest = max((costs[run] for run in runs), key=len)
        moments = {min(max(cost, starts[label]), ends[label]) for cost in finest}
        found[label] = [point(label, cost) for cost in sorted(moments)]
    return found


def seeds_together(runs: Sequence[Path]) -> Groups:
    """Runs that differ only in their seeds, under the few settings that tell the groups apart."""
    recipes = {run: _recipe(run) for run in runs}
    planned = [key for own in recipes.values() for key in own.get("plan.keys") or ()]
    named = [key for own in recipes.values() for key in own.get("plan.named") or ()]
    keys = dict.fromkeys(key for own in recipes.values() for key in own)
    labels = dict.fromkeys(runs, "")
    for key in sorted(keys, key=lambda key: key not in named):
        is_planned = key.removeprefix("schedule.") in planned and key not in named
        if not (is_planned or any(is_within(key, [other]) for other in _NO_PART_OF_A_RECIPE)):
            finer = {run: f"{labels[run]} {key}={recipes[run].get(key)}".strip() for run in runs}
            labels = finer if len({*finer.values()}) > len({*labels.values()}) else labels
    if len({*labels.values()}) == len(runs):
        return {str(run): [run] for run in runs}
    groups: dict[str, list[Path]] = {}
    for run, label in labels.items():
        groups.setdefault(label or f"{runs[0]} and its like", []).append(run)
    return split_by_network(groups)


def _recipe(run: Path) -> Settings:
    """A setting that a resume changed has its whole history as its value."""
    versions = settings_over_time(run)
    recipe = dict(versions[-1])
    for key in recipe.keys() - {"minutes", "samples"}:
        if len(values := dict.fromkeys(str(version.get(key)) for version in versions)) > 1:
            recipe[key] = ", then ".join(values)
    return recipe


def table_beside(plot: Path, *others: Path | None) -> Path:
    """`a.csv` for `a.pdf`, or `a.pdf.csv` if that name is another table's."""
    usual = home_expanded(plot).with_suffix(".csv")
    is_taken = any(other and home_expanded(other).resolve() == usual.resolve() for other in others)
    if is_taken or (usual.exists() and not (usual.is_file() and _holds_curves(usual))):
        return usual.with_name(f"{plot.name}.csv")
    return usual


def write_curves(standings: Standings, groups: Groups, unit: str, path: Path) -> None:
    """Players that are no run's are levels, and have no cost."""
    rows = [
        {"recipe": label, "runs": len(groups[label]), unit: point.cost, **point.elo.figures(1)}
        for label, points in curves(standings, groups, unit).items()
        for point in points
    ]
    rows += [
        {"recipe": entrant.name, "runs": 0, unit: None, **standings.elo(entrant).figures(1)}
        for entrant in standings.entrants[1:]
        if not entrant.run
    ]
    write_output(path, CURVES, as_csv(rows))
