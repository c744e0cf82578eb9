"""Composing the configs, the presets and the command line."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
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
from gonnect.files import home_expanded
from gonnect.files.yaml_files import flattened, read_yaml_text
from gonnect.games.registry import DEFAULT_GAME, game_names, load_game, size_within
from gonnect.players.locate import is_builtin
from gonnect.runs.folder import RUNS
from gonnect.system.patching import patched

from ..config import TrainConfig
from ..network.devices import choose_device
from ..network.plugins import is_our_tower
from .overrides import as_overrides, forgiving, key_of
from .resolving import run_path, settled, stored_config
from .schema import check, explain, switch, typed

CONFIG_MODULE, CONFIG_NAME = "gonnect.configs", "train"
_READ_AT_EVERY_START = "data", "teacher", "selfplay.openings"
_PACKAGE_LINE = re.compile(r"^#\s*@package\b.*", re.MULTILINE)


def load_config(*overrides: str) -> TrainConfig:
    """The settings that `gonnect train` would use with these overrides, such as `"size=7"`."""
    register(overrides)
    with reading_configs(), _own_hydra():
        return settled(asked_for(compose(CONFIG_NAME, list(map(forgiving, overrides))), overrides))


def as_config(config: TrainConfig | Mapping[str, Any]) -> TrainConfig:
    if isinstance(config, DictConfig):
        config = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    if not isinstance(config, TrainConfig):
        if "format_version" not in config:
            return load_config(*as_overrides(config))
        config = replace(stored_config(config, "the settings"), run_dir=config.get("run_dir"))
    check(config)
    path = run_path(config)
    return replace(config, run_dir=path and str(path), resume=None)  # type: ignore[arg-type]


def asked_for(composed: DictConfig, overrides: Sequence[str]) -> TrainConfig:
    """Its `plan` says which settings were named, and which hold a stand-in for the plan's."""
    unresolved = flattened(cast(dict[str, Any], OmegaConf.to_container(composed)))
    config = typed(cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True)))
    config.plan.keys = [key for key, value in unresolved if str(value).startswith("${plan:")]
    config.plan.named = sorted({key_of(override) for override in overrides})
    config.game = config.game.lower()
    if is_our_tower(config.model) and isinstance(word := config.model.get("bottleneck"), str):
        config.model["bottleneck"] = switch("model.bottleneck", word)
    return config.changed({key: _from_anywhere(config.get(key)) for key in _READ_AT_EVERY_START})


def _from_anywhere(name: str | None) -> str | None:
    """A path that a resume will find from another folder too."""
    path = home_expanded(name or "", strict=False)
    return str(path.absolute()) if name and not is_builtin(name) and os.path.lexists(path) else name


def register(overrides: Iterable[str]) -> None:
    """Tell Hydra our schema, and the preset that suits the device which the overrides name."""
    devices = [o.partition("=")[2].strip("'\"") for o in overrides if key_of(o) == "device"]
    on_cuda = choose_device((devices or ["auto"])[-1].split(",")[0]).type == "cuda"
    store = ConfigStore.instance()
    store.store("schema", TrainConfig)
    store.store("auto", {"defaults": ["gpu" if on_cuda else "cpu"]}, "preset", "_global_")
    OmegaConf.register_new_resolver(
        "gpu_or_cpu",
        lambda gpu, cpu, _root_: cpu if choose_device(_root_.device).type == "cpu" else gpu,
        replace=True,
    )
    OmegaConf.register_new_resolver("plan", lambda stand_in: stand_in, replace=True)
    OmegaConf.register_new_resolver("size_within", _size_within, replace=True)
    OmegaConf.register_new_resolver("training_features", _training_features, replace=True)
    OmegaConf.register_new_resolver("sweep_dir", _sweep_dir, replace=True)


def _known_game(settings: DictConfig) -> str:
    """An unknown game is refused later, by name."""
    name = str(settings.game).lower()
    return name if name in game_names() else DEFAULT_GAME


def _size_within(points: int, _root_: DictConfig) -> int:
    return size_within(_known_game(_root_), points)


def _training_features(_root_: DictConfig) -> str:
    return load_game(_known_game(_root_)).training_features


def _sweep_dir(run_dir: str | None, now: str) -> str:
    return run_dir or str(RUNS / f"{now}-sweep")


@contextmanager
def reading_configs() -> Iterator[None]:
    """Let Hydra read files as people save them, and turn its errors into one line for the user."""
    try:
        # Hydra reads only plain UTF-8: it would miss a `# @package` line after a byte-order mark.
        with patched(file_config_source, "open", _open_config):
            yield
    except (HydraException, OmegaConfBaseException) as error:
        raise BadInput(explain(error)) from None


def _open_config(path: str, encoding: str) -> io.StringIO:
    """Hydra looks for the `# @package` line only above all other comments."""
    text = io.StringIO(read_yaml_text(Path(path)), newline=None).read()
    package = _PACKAGE_LINE.search(text)
    return io.StringIO(f"{package[0]}\n{text}" if package else text)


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
