"""Settings that the user has named, but that the others leave with nothing to do."""

from collections.abc import Iterator, Sequence

from gonnect.search.settings import Dirichlet, Gumbel

from ..config import TrainConfig, is_within
from ..sizing import Sizing

_OTHER_STARTS = "random_start_share", "random_start_moves", "drill_share"
_OF_SELFPLAY = (
    *("search", "selfplay", "rehearsal", "curriculum"),
    *("replay.reuse", "replay.min_positions", "replay.growth", "replay.keep"),
)


def idle_settings(stages: Sequence[TrainConfig], sizing: Sizing) -> list[str]:
    """A notice for each that has no effect at any stage of the schedule."""
    first, *later = (dict(_idle(stage, sizing)) for stage in stages)
    config = stages[0]
    named = [*config.plan.named, *(key for key in config.steps() if key not in config.plan.keys)]
    named = [*config.flat().keys() & named]
    return [
        f"{key} has no effect {reason}."
        for key, reason in first.items()
        if is_within(key, named) and all(key in others for others in later)
    ]


def _idle(config: TrainConfig, sizing: Sizing) -> Iterator[tuple[str, str]]:
    search, selfplay, learner = config.search, config.selfplay, config.learner
    is_gumbel, has_fast = search.root == "gumbel", search.fast_share or search.settled_share
    exams, checkpoint = config.evaluation, config.checkpoint
    rules: list[tuple[object, str, str, Sequence[str]]] = [
        (is_gumbel, "under search=gumbel", "search.", Dirichlet._fields),
        (not is_gumbel, "under search=puct", "search.", Gumbel._fields),
        (not has_fast, "without fast searches", "search.", ["fast_visits"]),
        (
            is_gumbel and not has_fast,
            "under search=gumbel, which draws its own moves in all but fast searches",
            "search.",
            ["temperature", "late_temperature"],
        ),
        (sizing.device.type != "cuda", "without CUDA", "selfplay.", ["cuda_graphs"]),
        (
            selfplay.random_start_share == 0,
            "with selfplay.random_start_share=0",
            "selfplay.",
            ["random_start_moves"],
        ),
        (
            not config.small_boards(),
            "without a curriculum",
            "curriculum_",
            ["samples", "share", "ratio"],
        ),
        (
            not any(size < config.size for size in config.rehearsal.sizes),
            "without a smaller board in rehearsal.sizes",
            "rehearsal.",
            ["share", "cycle_samples"],
        ),
        (config.budget_spent(0, 0) is None, "without a budget", "learner.", ["decay_share"]),
        (
            not learner.average_share,
            "with learner.average_share=0",
            "learner.",
            ["max_average_samples"],
        ),
        (
            checkpoint.min_seconds > checkpoint.max_seconds,
            "above checkpoint.max_seconds",
            "checkpoint.",
            ["min_seconds"],
        ),
        (
            not exams.time_share,
            "with evaluation.time_share=0",
            "evaluation.",
            ["games", "visits", "baseline"],
        ),
        (
            not exams.final_games,
            "with evaluation.final_games=0",
            "evaluation.",
            ["final_visits", "final_baseline"],
        ),
        (
            config.cluster.kind == "local",
            "without cluster=ray",
            "cluster.",
            ["learner_cpus", "cpus_per_actor", "max_staleness"],
        ),
    ]
    rules.append((selfplay.openings, "with selfplay.openings", "selfplay.", _OTHER_STARTS))
    of_selfplay = [key for key in config.flat() if is_within(key, _OF_SELFPLAY)]
    of_selfplay.remove("selfplay.cuda_graphs")  # The learner follows it too.
    rules.append((config.data, "with data=, which has no self-play", "", of_selfplay))
    for applies, reason, prefix, names in rules:
        if applies:
            yield from ((prefix + name, reason) for name in names)
