"""From what the user asked for to what the run will use: stored, inherited or planned."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import check_version, home_expanded
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import is_builtin, locate_bot
from gonnect.runs import Run
from gonnect.runs.folder import BOT

from ..config import UNSAVED, TrainConfig, can_share_weights, is_within
from ..data.sources import usual_board
from ..learning.symmetry import Symmetry
from ..network.devices import choose_device
from ..network.inheritance import tower_of
from ..network.lineage import features_of
from ..network.plugins import check_trusted, is_our_tower
from ..plan.planning import machine_of, planned
from ..plan.schedule import GROWING, SCHEDULE, Schedule
from ..plan.start import Start
from ..storage.checkpoints import Checkpoint
from ..storage.forks import Fork
from ..storage.writer import FORMAT_VERSION, newest_sound, saved_settings
from .schema import check, typed

_FIXED = "game", "size", "preset", "features", "init", "fork", "optimizer._target_", "model"
_SYMMETRY, _LAMBDA = "learner.symmetry", "replay.value_lambda"
_FIRST_BUILTIN = {"blocks": 4, "channels": 32}
"""Commands name models that fitted it, and must go on working as the built-in bot grows."""


def settled(asked: TrainConfig, template: TrainConfig | None = None) -> TrainConfig:
    """An existing run keeps its settings, but for those named anew. A new one copies `template`."""
    path = run_path(asked)
    if path and (saved := saved_config(path)):
        config = _continued(path, saved, asked)
    elif asked.fork:
        config = _forked(Fork.read(asked.fork), asked, path)
    elif template:
        config = _overridden(template, asked, "the settings")
        config.plan.keys = [key for key in config.plan.keys if not is_within(key, GROWING)]
    else:
        config = _new(asked)
    config.run_dir, config.resume = path and str(path), None  # type: ignore[assignment]
    config.logger = asked.logger
    check(config)
    return config


def run_path(asked: TrainConfig) -> Path | None:
    run_dir = home_expanded(asked.run_dir) if asked.run_dir else None
    if asked.resume is None:
        return run_dir
    path = Run.latest().path if asked.resume == "latest" else home_expanded(asked.resume)
    if not Run(path).exists:
        way_out = f"; init={path / BOT} starts one from its bot" if (path / BOT).is_file() else ""
        raise BadInput(f"resume={asked.resume}, but there is no run in that folder{way_out}")
    if run_dir and run_dir.resolve() != path.resolve():
        raise BadInput("resume and run_dir name different folders; to branch a run, use fork=")
    return path


def saved_config(path: Path) -> TrainConfig | None:
    """None if the folder is free for a new run."""
    saved = saved_settings(path)
    return None if saved is None else stored_config(saved, Run(path).config)


def stored_config(saved: Mapping[str, Any], source: Any) -> TrainConfig:
    """Settings that an earlier format lacks get the schema's defaults, which change nothing."""
    check_version(source, saved.get("format_version"), FORMAT_VERSION)
    settings = {key: value for key, value in saved.items() if key != "format_version"}
    config = typed(settings | {"run_dir": None, "resume": None}, source)
    return config.changed({"cluster.address": None, "logger": {}})


def changes(path: Path, config: TrainConfig) -> dict[str, tuple[Any, Any]]:
    """The old and new value of each setting that differs from a run's saved ones. Some may not."""
    if not (saved := saved_config(path)):
        return {}
    if bool(saved.data) != bool(config.data):
        how = "learns from data=" if saved.data else "learns by self-play"
        raise BadInput(f"{path} holds a run that {how}; to change that, use fork={path}")
    return _differences(path, saved, config)


def changes_in_force(
    source: Path, config: TrainConfig, taken: Collection[str]
) -> dict[str, tuple[Any, Any]]:
    """What changes for a run or its fork from here on, after the steps that it has `taken`."""
    saved = replace(saved_config(source) or config, fork=config.fork)
    return _unequal(*(Schedule(settings, taken).from_now_on() for settings in (saved, config)))


def _unequal(saved: TrainConfig, config: TrainConfig) -> dict[str, tuple[Any, Any]]:
    old, new = saved.flat(), config.flat()
    keys = [key for key in old | new if not is_within(key, [*UNSAVED, "plan"])]
    return {key: (old.get(key), new.get(key)) for key in keys if old.get(key) != new.get(key)}


def _differences(path: Path, saved: TrainConfig, config: TrainConfig) -> dict[str, tuple[Any, Any]]:
    found = _unequal(saved, config)
    for key, (before, after) in found.items():
        if is_within(key, _FIXED) and key not in config.plan.keys:
            way_out = "use another run_dir"
            if config.fork and key != "fork":
                way_out = "a fork keeps it, so start with init= instead"
            if key in ("size", "preset") and not config.fork:
                way_out += f", with init={path} to keep its weights"
            elif key in GROWING:
                way_out = f'to grow it, use "schedule.{key}=[[0,{after}]]"'
            raise BadInput(
                f"{path} holds a run with {key}={before}, which cannot change to {after}; {way_out}"
            )
    return found


def _new(asked: TrainConfig) -> TrainConfig:
    asked = _fitted_to_inputs(_on_the_datas_board(asked) if asked.data else asked)
    bot = BotFile.read(locate_bot(asked.init, asked.game)) if asked.init else None
    config = _warm_started(asked, bot) if bot else asked
    config.validate(skip=config.plan.keys)
    if _SYMMETRY in config.plan.keys:
        config.plan.keys.remove(_SYMMETRY)
        config.learner.symmetry = can_share_weights(config.model) and (
            not bot or _is_symmetric(bot)
        )
    elif config.learner.symmetry and bot and not _is_symmetric(bot):
        raise BadInput(f"{_SYMMETRY}=true, but the bot of init= was trained without it")
    return planned(config, Start.at(bot) if bot else Start())


def _on_the_datas_board(asked: TrainConfig) -> TrainConfig:
    game, size = (asked.get(key) if key in asked.plan.named else None for key in ("game", "size"))
    found = usual_board(str(asked.data), game, size)
    if not found or game not in (None, found[0]):
        return asked
    return replace(asked, game=found[0], size=found[1] if size is None else size)


def _fitted_to_inputs(asked: TrainConfig) -> TrainConfig:
    """Openings are for one board. A teacher's values are better than its games' results."""
    if asked.selfplay.openings and "curriculum" in asked.plan.keys:
        asked.plan.keys.remove("curriculum")
        asked.curriculum = []
    if asked.teacher and _LAMBDA not in asked.plan.named:
        asked.replay.value_lambda = 0.0
    return asked


def _forked(fork: Fork, asked: TrainConfig, path: Path | None) -> TrainConfig:
    """As a resume from that checkpoint would be."""
    if asked.init:
        raise BadInput("fork= and init= both give the first weights; leave one out")
    if path and path.resolve().is_relative_to(fork.source.resolve()):
        raise BadInput(f"run_dir={path} lies inside the run that is forked; choose another")
    saved = saved_config(fork.source)
    assert saved is not None
    had_teacher = bool(saved.teacher)
    if "data" in asked.plan.named and not asked.data:
        saved.teacher = None
    config = _continued(fork.source, saved, asked, fork.checkpoint)
    if bool(config.teacher) != had_teacher and _LAMBDA not in config.plan.named:
        config.replay.value_lambda = 0.0 if config.teacher else asked.replay.value_lambda
    config.fork, config.plan.named = asked.fork, asked.plan.named
    _differences(fork.source, replace(saved, fork=config.fork), config)  # It may refuse.
    return config


def _is_symmetric(bot: BotFile) -> bool:
    architecture = bot.info.architecture
    return can_share_weights(architecture) and Symmetry(tower_of(bot), bot.info.game).holds()


def _warm_started(asked: TrainConfig, bot: BotFile) -> TrainConfig:
    """The network and its planes are the bot's. A `model` that is named gives it a new size."""
    game, named = load_game(asked.game, asked.size), asked.plan.named
    bot.check(game, f"init={asked.init}")
    check_trusted("model", bot.info.architecture, asked.model, f"init={asked.init}")
    is_tower = is_our_tower(bot.info.architecture) and is_our_tower(asked.model)
    if is_tower or "model" not in named:
        own = [*named, *GROWING] if "model" in named else named
        kept = {key: value for key, value in asked.model.items() if f"model.{key}" in own}
        asked.model = bot.info.architecture | kept
    if is_tower and is_builtin(asked.init or "") and asked.game == "gonnect":
        for key, least in _FIRST_BUILTIN.items():
            if asked.model[key] in range(least, bot.info.architecture[key]):
                asked.model[key] = bot.info.architecture[key]
    if not is_tower:
        asked.plan.keys = [key for key in asked.plan.keys if not is_within(key, ["model"])]
    if "features" not in named:
        asked.features = features_of(bot)
    return asked


def _continued(
    path: Path, saved: TrainConfig, asked: TrainConfig, checkpoint: Checkpoint | None = None
) -> TrainConfig:
    config = _overridden(saved, asked, path)
    config.validate()
    is_same = (config.minutes, config.samples) == (saved.minutes, saved.samples)
    is_same &= set(config.plan.keys) <= set(saved.plan.keys)
    if not config.plan.keys or (is_same and machine_of(config) == saved.plan.machine):
        return config
    checkpoint = checkpoint or newest_sound(path)[0]
    if not checkpoint:
        return planned(config, Start(config.model if config.init else None))
    start = Start.at(checkpoint.bot, checkpoint.counters)
    is_spent = (config.budget_spent(start.spent.seconds, start.spent.samples) or 0) >= 1
    return config if is_spent else planned(config, start)


def _overridden(saved: TrainConfig, asked: TrainConfig, source: object) -> TrainConfig:
    """A setting that is named is no longer the plan's, and no longer follows its old schedule."""
    for group in "model", "optimizer":
        check_trusted(group, getattr(saved, group), getattr(asked, group), source)
    named = asked.plan.named
    values = {key: asked.get(key) for key in named if asked.has(key) and key != "schedule"}
    # A group that is named again, such as search=gumbel, leaves to the plan what it left before.
    left_open = [key for key in asked.plan.keys if is_within(key, named)]
    values |= {key: saved.get(key) for key in left_open if key in saved.plan.keys}
    fixed = [key for key in asked.flat() if is_within(key, named) and key not in left_open]
    fixed += [SCHEDULE + key for key in fixed if not is_within(key, GROWING)]
    steps = {SCHEDULE + key: steps for key, steps in saved.steps().items()}
    steps = {key: value for key, value in steps.items() if not is_within(key, [*fixed, *named])}
    steps |= {SCHEDULE + key: steps for key, steps in asked.steps().items()}
    keys = sorted(key for key in {*saved.plan.keys, *left_open} if key not in fixed)
    plan = replace(saved.plan, keys=keys, named=sorted({*saved.plan.named, *named}))
    config = replace(saved, schedule={}, plan=plan).changed(values).changed(steps)
    if "device" not in named:
        try:
            choose_device(config.device)
        except BadInput:  # The run has moved to another machine.
            config.device = "auto"
    return config
