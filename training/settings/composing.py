"""From overrides and config files to a request. Hydra goes no further in than this."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.files.yaml_files import flattened, is_within
from gonnect.games.registry import name_of, size_within
from gonnect.players.locate import is_builtin
from gonnect.players.specs import split_spec
from gonnect.search.settings import Dirichlet, Gumbel, Pace, Puct

from ..network.devices import choose_device
from ..plan.request import OPEN, SCHEDULE, Request
from ..stage import no_such_setting
from .config_folder import search_path
from .overrides import as_overrides, forgiving, key_of

CONFIG_MODULE, CONFIG_NAME = "gonnect.configs", "train"
_READ_AT_EVERY_START = "data", "teacher", "selfplay.openings"
_PLAYERS = "evaluation.baseline", "evaluation.final_baseline"


def load_config(
    *overrides: str, config_dir: str | Path | None = None, usual_preset: str | None = None
) -> Request:
    """What `gonnect train` would be asked by these overrides, such as `"size=7"`."""
    register(overrides, usual_preset)
    words = [*map(forgiving, overrides), *([search_path(config_dir)] if config_dir else [])]
    with one_line_errors(), _own_hydra():
        return request_of(compose(CONFIG_NAME, words), overrides)


def as_request(settings: Request | Mapping[str, Any]) -> Request:
    if isinstance(settings, DictConfig):
        settings = cast(dict[str, Any], OmegaConf.to_container(settings, resolve=True))
    return settings if isinstance(settings, Request) else load_config(*as_overrides(settings))


def request_of(composed: DictConfig, overrides: Sequence[str]) -> Request:
    """To name a group, as in `search=puct`, is to name all of its settings."""
    settings = dict(flattened(cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))))
    keys = [key_of(override) for override in overrides]
    named = {key: value for key, value in settings.items() if is_within(key, keys)}
    defaults = {key: value for key, value in settings.items() if key not in keys}
    return Request(anchored(named), anchored(defaults))


def anchored(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With paths that a resume will find from another folder too."""
    return {key: _anchored(key, value) for key, value in settings.items()}


def _anchored(key: str, value: Any) -> Any:
    if key.startswith(SCHEDULE) and value != OPEN:
        steps, key = Request({key: value})[key], key.removeprefix(SCHEDULE)
        return [[moment, _anchored(key, new)] for moment, new in steps]
    if key == "game":
        return name_of(str(value))
    if key not in (*_READ_AT_EVERY_START, *_PLAYERS) or not value:
        return value
    name = split_spec(str(value))[0] if key in _PLAYERS else str(value)
    path = home_expanded(name.removesuffix(":best"), strict=False)
    if is_builtin(name) or not os.path.lexists(path):
        return value
    return str(value).replace(name.removesuffix(":best"), str(path.absolute()), 1)


def register(overrides: Sequence[str], usual_preset: str | None = None) -> None:
    """Tell Hydra the search's defaults, and the preset for the device that the overrides name."""
    devices = [o.partition("=")[2].strip("'\"") for o in overrides if key_of(o) == "device"]
    on_cuda = choose_device((devices or ["auto"])[-1].split(",")[0]).type == "cuda"
    search = {**Pace()._asdict(), **Puct()._asdict(), **Dirichlet()._asdict(), **Gumbel()._asdict()}
    search |= {"visits": OPEN, "least_spread": OPEN}
    store = ConfigStore.instance()
    store.store("gonnect_search", search, package="search")
    store.store(
        "auto", {"defaults": [usual_preset or ("gpu" if on_cuda else "cpu")]}, "preset", "_global_"
    )
    OmegaConf.register_new_resolver(
        "size_within", lambda points, _root_: size_within(str(_root_.game), points), replace=True
    )


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        causes: list[Any] = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        for cause in reversed(causes):
            if isinstance(cause, BadInput):
                raise cause from None
            if isinstance(cause, AttributeError | KeyError) and getattr(cause, "full_key", None):
                raise BadInput(no_such_setting(cast(Any, cause).full_key)) from None
        text = str(error).partition("Config search path")[0].partition("See https")[0]
        raise BadInput(" ".join(text.split()) or repr(error)) from None


@contextmanager
def _own_hydra() -> Iterator[None]:
    """Our configs, even inside the caller's own Hydra application."""
    theirs = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with initialize_config_module(CONFIG_MODULE, version_base="1.3"):
            yield
    finally:
        if theirs:
            GlobalHydra.instance().initialize(theirs)
