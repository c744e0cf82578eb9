"""A run's plan in a few lines."""

from itertools import groupby

from ..plan.plan import Plan
from ..sizing import Sizing


def plan_lines(plan: Plan, sizing: Sizing) -> list[str]:
    config = plan.stage
    model, learner, replay = config.model, config.learner, config.replay
    network = [str(model.get("_target_"))]
    if {"blocks", "channels"} <= model.keys():
        network = [f"{model['blocks']}x{model['channels']}"]
    network.append(f"reading {config.features} planes")
    if learner.symmetry:
        network.append("with weights shared by the board's symmetries")
    rate = f"learning rate {config.optimizer.get('lr', 'of its own')}"
    if learner.decay_share and config.budget_spent(0, 0) is not None:
        rate += f", falling over the last {learner.decay_share:.0%}"
    early = (
        f" ({config.curriculum_games:,} at first)"
        if config.small_boards() and config.curriculum_games
        else ""
    )
    sizes = config.rehearsal.sizes
    rehearsed = f", rehearsing {', '.join(map(str, sizes))}" if sizes else ""
    lines = [
        f"Network: {', '.join(network)}.",
        f"Self-play: {config.search.visits} visits, {sizing.in_play:,} "
        f"games in play{early}, {config.selfplay.round_batches} batches a round; board sizes "
        f"{', '.join(map(str, [*config.small_boards(), config.size]))}{rehearsed}.",
        f"Learner: batches of {learner.batch}, reuse {replay.reuse:g}, a window from "
        f"{replay.min_positions:,} up to {replay.max_positions:,} positions; {rate}.",
    ]
    waiting = list(plan.steps)
    if config.data:
        lines[1:] = [f"Learner: batches of {learner.batch}; {rate}."]
        waiting = [step for step in waiting if not step.key.startswith("search.")]
    for moment, steps in groupby(waiting, lambda step: step.moment):
        when = f"{100 * moment:g}%" if moment <= 1 else f"{moment:,.0f} samples"
        lines.append(f"At {when}: {', '.join(f'{step.key}={step.value}' for step in steps)}.")
    return lines
