"""Making a plan, and writing it into the settings."""

from dataclasses import replace

from ..config import TrainConfig
from ..network.devices import choose_device, describe
from ..sizing import Sizing, size_run
from .rates import rates_of
from .rule import Plan
from .schedule import SCHEDULE
from .start import Start


def machine_of(config: TrainConfig) -> str:
    """A run that meets another than its plan's is planned anew."""
    sizing = _sizing(config)
    return f"{describe(sizing.device)}, {sizing.threads} thread(s), {config.cluster.kind}"


def planned(config: TrainConfig, start: Start) -> TrainConfig:
    """With a value for each of `config.plan.keys`, in place of what an earlier plan chose."""
    if not config.plan.keys:
        return config
    keys = [key for key in config.plan.keys if not key.startswith(SCHEDULE)]
    own_steps = {k: v for k, v in config.steps().items() if SCHEDULE + k not in config.plan.keys}
    config = replace(config, schedule={}, plan=replace(config.plan, keys=keys))
    config = config.changed({SCHEDULE + key: steps for key, steps in own_steps.items()})
    sizing = _sizing(config)
    chosen = Plan(config, sizing, rates_of(config, sizing), start).chosen
    # A curriculum is chosen once, since a run never goes back to a smaller board.
    keys = sorted(key for key in chosen if not key.startswith("curriculum"))
    return config.changed(chosen | {"plan.keys": keys, "plan.machine": machine_of(config)})


def _sizing(config: TrainConfig) -> Sizing:
    if "selfplay.batch" in config.plan.keys:
        config = config.changed({"selfplay.batch": None})
    return size_run(config, choose_device(config.device))
