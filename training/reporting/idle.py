"""Settings that the user has named, but that the others leave with nothing to do."""

from collections.abc import Iterator

from gonnect.files.yaml_files import is_within
from gonnect.search.settings import Dirichlet, Gumbel

from ..machine import Machine
from ..plan.plan import Plan
from ..plan.request import OPEN, SCHEDULE
from ..stage import Stage

_DRAWS_ITS_OWN = "under search=gumbel, which draws its own moves in all but fast searches"
_OF_A_CLUSTER = "cluster.learner_cpus cpus_per_actor max_staleness"
_OF_SELFPLAY = (
    *("search", "selfplay", "rehearsal", "curriculum"),
    *("replay.reuse", "replay.min_positions", "replay.growth", "replay.keep"),
)


def idle_settings(plan: Plan, machine: Machine) -> list[str]:
    """A notice for each that has no effect at any stage."""
    given, defaults = plan.request.given, plan.request.defaults
    named = {k.removeprefix(SCHEDULE) for k, v in given.items() if v != defaults.get(k, OPEN)}
    first, *later = (dict(_idle(stage, machine)) for stage in plan.stages())
    return [
        f"{key} has no effect {reason}."
        for key, reason in first.items()
        if key in named and all(key in others for others in later)
    ]


def _idle(stage: Stage, machine: Machine) -> Iterator[tuple[str, str]]:
    search = stage.search
    is_gumbel, has_fast = search.root == "gumbel", search.fast_share or search.settled_share
    selfplay, matches, saving = stage.selfplay, stage.evaluation, stage.checkpoint
    rehearses = any(size < stage.size for size in stage.rehearsal.sizes)
    rules: list[tuple[object, str, str]] = [
        (is_gumbel, "under search=gumbel", "search." + " ".join(Dirichlet._fields)),
        (not is_gumbel, "under search=puct", "search." + " ".join(Gumbel._fields)),
        (not has_fast, "without fast searches", "search.fast_visits"),
        (is_gumbel and not has_fast, _DRAWS_ITS_OWN, "search.temperature late_temperature"),
        (machine.device.type != "cuda", "without CUDA", "selfplay.cuda_graphs"),
        (machine.device.type != "cuda", "without CUDA", "learner.cuda_graphs"),
        (selfplay.random_start_share == 0, "without random starts", "selfplay.random_start_moves"),
        (selfplay.openings, "with openings", "selfplay.random_start_share random_start_moves"),
        (not stage.small_boards(), "without a curriculum", "curriculum_samples curriculum_share"),
        (not stage.small_boards(), "without a curriculum", "curriculum_ratio"),
        (not rehearses, "without a smaller board to rehearse", "rehearsal.share cycle_samples"),
        (stage.budget_spent(0, 0) is None, "without a budget", "learner.decay_share"),
        (not stage.learner.average_share, "without an average", "learner.max_average_samples"),
        (saving.min_seconds > saving.max_seconds, "above max_seconds", "checkpoint.min_seconds"),
        (not matches.time_share, "with no time_share", "evaluation.games visits baseline"),
        (not matches.final_games, "with no final_games", "evaluation.final_visits final_baseline"),
        (stage.cluster.kind == "local", "without cluster=ray", _OF_A_CLUSTER),
    ]
    for applies, reason, keys in rules:
        section, dot, names = keys.rpartition(".")
        yield from ((section + dot + name, reason) for name in names.split() if applies)
    for key in stage.flat() if stage.data else ():
        is_the_learners_too = key == "selfplay.cuda_graphs"
        if is_within(key, _OF_SELFPLAY) and not is_the_learners_too:
            yield key, "with data=, which has no self-play"
