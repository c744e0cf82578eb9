"""The first files of a run that branches off another. The source is only read."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from gonnect.files import write_atomically
from gonnect.runs import Run

from ..stage import Stage
from .saved import Saved, savable


def branch(source: Saved, run: Run, stage: Stage, note: Callable[[str], None]) -> None:
    """The checkpoint comes last, so that a copy which is cut short is made again."""
    assert source.checkpoint and source.folder
    state, spent = source.checkpoint.state, source.counters
    if stage.seed != source.trained_under["seed"]:  # Else all seeds would go the same way.
        state["random"] = np.random.default_rng([stage.seed, spent.samples]).bit_generator.state
    wanted = [] if stage.data else [Path(name).name for name in state["shards"]]
    state["shards"] = [name for name in wanted if _copy_shard(name, source.run, run)]
    state["settings"] = savable(stage.flat())  # The fork's history starts here.
    source.checkpoint.write(run.checkpoint_folder / source.folder.name)
    write_atomically(run.bot, source.checkpoint.bot.to_bytes())
    note(f"Forked from {source.folder}.")
    if gone := len(wanted) - len(state["shards"]):
        note(
            f"That checkpoint's replay is no longer whole: {gone} of its {len(wanted)} shards "
            "are gone, so new games must fill it again. A run with replay.keep=all keeps them."
        )
    if (stage.budget_spent(spent.seconds, spent.samples) or 0) >= 1:
        note(
            f"The budget counts the {spent.seconds / 60:.2f} minutes and {spent.samples:,} samples "
            "before the fork, so it is spent. Name a larger one."
        )


def _copy_shard(name: str, source: Run, run: Run) -> bool:
    try:
        data = (source.replay_folder / name).read_bytes()
    except OSError:
        return False
    write_atomically(run.replay_folder / name, data)
    return True
