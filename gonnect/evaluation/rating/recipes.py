"""Comparing recipes: runs grouped by a setting, with the seeds' disagreement in the interval."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from gonnect.errors import BadInput
from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.entrants import Entrant
from gonnect.evaluation.rating.ratings import ELO_PER_LOGIT
from gonnect.evaluation.rating.standings import Standings
from gonnect.files.yaml_files import is_within, read_yaml
from gonnect.inference.bot_file import BotFile
from gonnect.runs.folder import BOT, Run
from gonnect.runs.history import Settings, settings_over_time

UNITS = "minutes", "samples", "games"

Groups = Mapping[str, Sequence[Path]]


@dataclass(frozen=True)
class Recipe:
    label: str
    cost: dict[str, float]
    """The mean `minutes`, `samples` and `games` of its runs, where they are compared."""
    elo: Estimate
    run_elos: list[float]


def group_runs(runs: Sequence[Path], key: str) -> Groups:
    """By the value of a setting; for a section such as `search`, by its keys that differ."""
    if not runs:
        raise BadInput("--group-by compares runs, and none was named")
    histories = [settings_over_time(run) for run in runs]
    settings = [version for history in histories for version in history]
    known = dict.fromkeys(name for own in settings for name in own)
    keys = [name for name in known if is_within(name, [key.lower()])]
    if not keys:
        raise BadInput(f"--group-by {key}: the runs have no such setting")
    differing = [name for name in keys if len({str(own.get(name)) for own in settings}) > 1]
    groups: dict[str, list[Path]] = {}
    for run, history in zip(runs, histories, strict=True):
        labels = (_label(version, differing or keys[:1]) for version in history)
        groups.setdefault(", then ".join(label for label, _ in groupby(labels)), []).append(run)
    return split_by_network(groups)


def split_by_network(groups: Groups) -> Groups:
    """Runs of like settings are no seeds of one recipe if their plans chose other towers."""
    finer: dict[str, list[Path]] = {}
    for label, runs in groups.items():
        towers = {
            run: BotFile.read(Run(run).checkpoints()[-1] / BOT).info.architecture for run in runs
        }
        keys = dict.fromkeys(key for tower in towers.values() for key in tower)
        differing = [key for key in keys if len({str(t.get(key)) for t in towers.values()}) > 1]
        for run, tower in towers.items():
            own = "".join(f" model.{key}={tower.get(key)}" for key in differing)
            finer.setdefault(label + own, []).append(run)
    return finer


def _label(settings: Settings, names: list[str]) -> str:
    """One run may have a value where another has a section, so some names are not its own."""
    own = [name for name in names if name in settings] or names[:1]
    return " ".join(f"{name}={settings.get(name)}" for name in own)


def shared_unit(standings: Standings) -> str:
    """`samples` if that is the budget that ends all the runs alike; else `minutes`."""
    settings = {run: read_yaml(Run(run).config) for run in standings.runs}
    budgets = [own.get("samples") for own in settings.values()]
    if len(budgets) < 2 or not isinstance(budgets[0], int) or len(set(map(str, budgets))) > 1:
        return "minutes"
    binds = any(
        own.get("minutes") is None or standings.runs[run][-1].spent("samples") >= budgets[0]
        for run, own in settings.items()
    )
    return "samples" if binds else "minutes"


def compare(standings: Standings, groups: Groups, unit: str) -> list[Recipe]:
    """Each group's mean at the last moment, in `unit`, that all runs reach. The best is first."""
    moment = min(entrants[-1].spent(unit) for entrants in standings.runs.values())
    recipes = []
    for label, (elo, run_elos) in means_at(standings, groups, moment, unit).items():
        runs = [standings.runs[run] for run in groups[label]]
        cost = {other: _mean_cost(runs, moment, unit, other) for other in UNITS}
        recipes.append(Recipe(label, cost, elo, run_elos))
    return sorted(recipes, key=lambda recipe: -recipe.elo.elo)


def means_at(
    standings: Standings, groups: Groups, moment: float, unit: str
) -> dict[str, tuple[Estimate, list[float]]]:
    """Each group's mean Elo, and that of each of its runs."""
    weights = [
        np.array([standings.weights_at(run, moment, unit) for run in runs])
        for runs in groups.values()
    ]
    elos = [(ELO_PER_LOGIT * rows @ standings.ratings.logits).tolist() for rows in weights]
    # Two seeds alone would say little of their spread, so it is pooled over the groups.
    freedom = sum(len(group) - 1 for group in elos)
    squares = sum(len(group) * np.var(group) for group in elos)
    one_run = stdtrit(freedom, 0.975) * math.sqrt(squares / freedom) if freedom else 0.0
    means = {}
    for label, rows, run_elos in zip(groups, weights, elos, strict=True):
        elo, low, high = standings.ratings.of(rows.mean(0))
        below, above = (math.hypot(end - elo, one_run / len(rows) ** 0.5) for end in (low, high))
        means[label] = Estimate(elo, elo - below, elo + above), run_elos
    return means


def _mean_cost(runs: list[list[Entrant]], moment: float, unit: str, other: str) -> float:
    curves = (np.transpose([(e.spent(unit), e.spent(other)) for e in run]) for run in runs)
    return float(np.mean([np.interp(moment, *curve) for curve in curves]))
