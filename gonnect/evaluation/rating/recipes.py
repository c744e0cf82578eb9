"""Comparing recipes: runs grouped by a setting, with the seeds' disagreement in the interval."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from gonnect.errors import BadInput
from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.standings import Standings
from gonnect.players.locate import CONFIG
from gonnect.yaml_files import flattened, read_yaml

Groups = Mapping[str, Sequence[Path]]


@dataclass(frozen=True)
class Recipe:
    label: str
    minutes: float
    elo: Estimate
    run_elos: list[float]


def group_runs(runs: Sequence[Path], key: str) -> Groups:
    """By the value of a setting; for a section such as `search`, by its keys that differ."""
    if not runs:
        raise BadInput("--group-by compares runs, and none was named")
    settings = [dict(flattened(read_yaml(run / CONFIG))) for run in runs]
    known = dict.fromkeys(name for own in settings for name in own)
    keys = [name for name in known if f"{name}.".startswith(f"{key.lower()}.")]
    if not keys:
        raise BadInput(f"--group-by {key}: the runs have no such setting in their {CONFIG}")
    differing = [name for name in keys if len({str(own.get(name)) for own in settings}) > 1]
    groups: dict[str, list[Path]] = {}
    for run, own in zip(runs, settings, strict=True):
        label = " ".join(f"{name}={own.get(name)}" for name in differing or keys[:1])
        groups.setdefault(label, []).append(run)
    return groups


def compare(standings: Standings, groups: Groups) -> list[Recipe]:
    """Each group's mean at the last moment that all runs reach, best first."""
    minutes = min(entrants[-1].minutes or 0 for entrants in standings.runs.values())
    weights = [np.array([standings.weights_at(r, minutes) for r in g]) for g in groups.values()]
    elos = [[standings.ratings.of(row).elo for row in rows] for rows in weights]
    # Two seeds alone would say little of their spread, so it is pooled over the groups.
    freedom = sum(len(group) - 1 for group in elos)
    squares = sum(len(group) * np.var(group) for group in elos)
    one_run = stdtrit(freedom, 0.975) * math.sqrt(squares / freedom) if freedom else 0.0
    recipes = []
    for label, rows, run_elos in zip(groups, weights, elos, strict=True):
        mean = standings.ratings.of(rows.mean(0))
        reach = math.hypot(mean.reach, one_run / math.sqrt(len(rows)))
        estimate = Estimate(mean.elo, mean.elo - reach, mean.elo + reach)
        recipes.append(Recipe(label, minutes, estimate, run_elos))
    return sorted(recipes, key=lambda recipe: -recipe.elo.elo)
