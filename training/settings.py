"""The edge where Hydra's configs become a checked `TrainConfig`. Hydra goes no further in."""

import difflib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_module
from hydra._internal.core_plugins import file_config_source
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.games.registry import DEFAULT_GAME, game_names, size_within
from gonnect.inference.bot_file import BotFile
from gonnect.patching import patched
from gonnect.players.locate import CONFIG, is_run, locate_bot
from gonnect.yaml_files import flattened, read_yaml_text

from .config import TrainConfig
from .network.devices import choose_device
from .network.plugins import check_trusted
from .storage.run import RUNS, latest_run, saved_settings

CONFIG_MODULE, CONFIG_NAME = "gonnect.configs", "train"
_FIXED = ("game", "size", "preset", "features", "init", "optimizer._target_")
_UNSAVED = ("run_dir", "resume", "cluster.address")


def load_config(*overrides: str) -> TrainConfig:
    """The settings that `gonnect train` would use with these overrides, such as `"size=7"`."""
    register(overrides)
    with reading_configs(), _own_hydra():
        return resolve(compose(CONFIG_NAME, list(map(forgiving, overrides))), overrides)


def as_config(config: TrainConfig | Mapping[str, Any]) -> TrainConfig:
    if isinstance(config, DictConfig):
        config = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    if not isinstance(config, TrainConfig):
        return load_config(*as_overrides(config))
    config.validate()
    path = _run_path(config)
    return replace(config, run_dir=path and str(path), resume=None)  # type: ignore[arg-type]


def changed_settings(path: Path, config: TrainConfig) -> list[str]:
    """A line for each setting that differs from a run's saved ones. Some may not."""
    saved = saved_settings(path)
    if saved is None:
        return []
    old, new = dict(flattened(asdict(stored_config(path, saved)))), dict(flattened(asdict(config)))
    changed = [key for key in old | new if old.get(key) != new.get(key) and key not in _UNSAVED]
    for key in changed:
        if key in _FIXED or key.startswith("model."):
            raise BadInput(
                f"{path} holds a run with {key}={old.get(key)}, which cannot change to "
                f"{new.get(key)}; use another run_dir"
                + (f", with init={path} to keep its weights" if key in ("size", "preset") else "")
            )
    return [f"Changed {key} from {old.get(key)} to {new.get(key)}." for key in changed]


def as_overrides(settings: Mapping[str, Any]) -> list[str]:
    """Nested or dotted settings, as Hydra's overrides."""
    return [
        f"{key}={quoted(str(value)) if isinstance(value, str | Path) else json.dumps(value)}"
        for key, value in flattened(settings)
    ]


def quoted(text: str) -> str:
    """Text as a value in Hydra's override grammar."""
    if re.fullmatch(r"[A-Za-z_/.][\w/.\\:-]*", text, re.ASCII):
        return text
    return "'" + re.sub(r"(\\*)('|$)", lambda m: 2 * m[1] + (m[2] and "\\'"), text) + "'"


def register(overrides: Iterable[str]) -> None:
    """Tell Hydra our schema, and the preset that suits the device which the overrides name."""
    devices = [o.partition("=")[2].strip("'\"") for o in overrides if _key(o) == "device"]
    on_cuda = choose_device((devices or ["auto"])[-1].split(",")[0]).type == "cuda"
    store = ConfigStore.instance()
    store.store("schema", TrainConfig)
    store.store("auto", {"defaults": ["gpu" if on_cuda else "cpu"]}, "preset", "_global_")
    OmegaConf.register_new_resolver(
        "gpu_or_cpu",
        lambda gpu, cpu, _root_: cpu if choose_device(_root_.device).type == "cpu" else gpu,
        replace=True,
    )
    OmegaConf.register_new_resolver("size_within", _size_within, replace=True)
    OmegaConf.register_new_resolver("sweep_dir", _sweep_dir, replace=True)


def _size_within(points: int, _root_: DictConfig) -> int:
    """An unknown game is refused later, by name."""
    name = str(_root_.game).lower()
    return size_within(name if name in game_names() else DEFAULT_GAME, points)


def _sweep_dir(run_dir: str | None, now: str) -> str:
    return run_dir or str(RUNS / f"{now}-sweep")


def forgiving(argument: str) -> str:
    """Quote a path that Hydra's grammar would refuse, such as one with brackets or accents."""
    key, _, value = argument.partition("=")
    is_plain_path = key in ("run_dir", "resume", "init") and not re.match(
        r"""$|['"]|.*(,|\$\{)""", value
    )
    return f"{key}={quoted(value)}" if is_plain_path else argument


def resolve(composed: DictConfig, overrides: Sequence[str]) -> TrainConfig:
    """Settle a composed config. An existing run keeps its settings, but for those named anew."""
    asked = cast(TrainConfig, OmegaConf.to_object(composed))
    named = {_key(override) for override in overrides}
    path = _run_path(asked)
    saved = saved_settings(path) if path else None
    if path and saved is not None:
        config = _continued(path, saved, composed, asked, named)
    else:
        config = _warm_started(asked, named) if asked.init else asked
    config.run_dir, config.resume = path and str(path), None  # type: ignore[assignment]
    config.game = config.game.lower()
    config.validate()
    return config


@contextmanager
def reading_configs() -> Iterator[None]:
    """Let Hydra read files as people save them, and turn its errors into one line for the user."""
    try:
        # Hydra reads only plain UTF-8: it would miss a `# @package` line after a byte-order mark.
        with patched(file_config_source, "open", _open_config):
            yield
    except (HydraException, OmegaConfBaseException) as error:
        raise BadInput(_explain(error)) from None


def _open_config(path: str, encoding: str) -> io.StringIO:
    return io.StringIO(read_yaml_text(Path(path)), newline=None)


def stored_config(path: Path, saved: dict[str, Any]) -> TrainConfig:
    try:
        return cast(TrainConfig, OmegaConf.to_object(_under_schema(saved)))
    except OmegaConfBaseException as error:
        raise BadInput(f"{path / CONFIG}: {_explain(error)}") from None


def _under_schema(saved: dict[str, Any]) -> Any:
    """Saved settings are data: nothing in them is interpolated."""
    literal = {**_escaped(saved), "run_dir": None, "resume": None}
    return OmegaConf.merge(
        OmegaConf.structured(TrainConfig), literal, {"cluster": {"address": None}}
    )


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_escaped(item) for item in value]
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


def _run_path(asked: TrainConfig) -> Path | None:
    run_dir = Path(asked.run_dir).expanduser() if asked.run_dir else None
    if asked.resume is None:
        return run_dir
    path = latest_run() if asked.resume == "latest" else Path(asked.resume).expanduser()
    if not is_run(path):
        raise BadInput(f"resume={asked.resume}, but there is no run in that folder")
    if run_dir and run_dir.resolve() != path.resolve():
        raise BadInput("resume and run_dir name different folders; to branch a run, use init=")
    return path


def _continued(
    path: Path, saved: dict[str, Any], composed: DictConfig, asked: TrainConfig, named: set[str]
) -> TrainConfig:
    config = stored_config(path, saved)
    for group in "model", "optimizer":
        check_trusted(group, getattr(config, group), getattr(asked, group), path)
    merged, missing = _under_schema(saved), object()
    try:
        choose_device(config.device)
    except BadInput:  # The run has moved to another machine.
        merged.device = "auto"
    for key in sorted(named - {"run_dir", "resume"}):
        value = OmegaConf.select(composed, key, default=missing)
        if value is not missing:
            plain = OmegaConf.to_object(value) if OmegaConf.is_config(value) else value
            OmegaConf.update(merged, key, plain, merge=False)
    return cast(TrainConfig, OmegaConf.to_object(merged))


def _warm_started(asked: TrainConfig, named: set[str]) -> TrainConfig:
    """The network's shape and planes are the bot's, unless the user names others."""
    bot, game = BotFile.read(locate_bot(str(asked.init))), load_game(asked.game, asked.size)
    bot.check(game, f"init={asked.init}")
    check_trusted("model", bot.info.architecture, asked.model, f"init={asked.init}")
    if "model" not in named:
        own = {key: value for key, value in asked.model.items() if f"model.{key}" in named}
        asked.model = bot.info.architecture | own
    if "features" not in named:
        asked.features = {n: name for name, n in game.feature_sets.items()}[len(bot.info.planes)]
    return asked


def _key(override: str) -> str:
    return override.partition("=")[0].strip().lstrip("+~")


def _explain(error: BaseException) -> str:
    cause = (
        error if isinstance(error, OmegaConfBaseException) else error.__cause__ or error.__context__
    )
    if isinstance(cause, BadInput):
        return str(cause)
    key, lines = getattr(cause, "full_key", None), str(error).strip().splitlines() or [repr(error)]
    if key and isinstance(cause, AttributeError | KeyError):
        close = difflib.get_close_matches(key, list(_keys(TrainConfig)), 1)
        return f"there is no setting {key}" + (f"; did you mean {close[0]}?" if close else "")
    if key:
        return f"{key}: {str(cause).splitlines()[0]}"
    kept = " ".join(lines).partition("Config search path")[0].partition("See https")[0]
    return " ".join(kept.split())


def _keys(section: Any, prefix: str = "") -> Iterator[str]:
    for item in fields(section):
        yield prefix + item.name
        if is_dataclass(item.type):
            yield from _keys(item.type, f"{item.name}.")


@contextmanager
def _own_hydra() -> Iterator[None]:
    """Our configs, even inside the caller's own Hydra application."""
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None
    try:
        with initialize_config_module(CONFIG_MODULE, version_base="1.3"):
            yield
    finally:
        GlobalHydra.instance().hydra = theirs
