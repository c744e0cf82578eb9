"""Plain settings as a `TrainConfig`, and one line for whatever does not fit it."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields, is_dataclass
from typing import Any, cast

from omegaconf import BooleanNode, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gonnect.errors import BadInput

from ..config import TrainConfig
from ..plan.schedule import Schedule


def typed(settings: Mapping[str, Any], source: object = None) -> TrainConfig:
    """They are data: nothing in them is interpolated. `source` names their file."""
    try:
        merged = OmegaConf.merge(OmegaConf.structured(TrainConfig), _escaped(dict(settings)))
        return cast(TrainConfig, OmegaConf.to_object(merged))
    except OmegaConfBaseException as error:
        raise BadInput(f"{source}: {explain(error)}" if source else explain(error)) from None


def switch(key: str, word: str) -> bool:
    """Read `no` or `On` as the schema would, for a setting that it does not cover."""
    try:
        return bool(BooleanNode().validate_and_convert(word))
    except OmegaConfBaseException:
        raise BadInput(f"{key} must be true or false, not {word!r}") from None


def check(config: TrainConfig) -> None:
    """Refuse settings that are wrong now, or that their schedule would make wrong."""
    config.validate()
    for key in config.steps():
        if key not in {*_keys(TrainConfig), *config.flat()}:
            raise BadInput(f"schedule.{key}: {_unknown(key)}")
    for stage in Schedule(config).stages()[1:]:
        read = typed(asdict(stage), "the schedule")
        for key in config.steps():
            if read.get(key) != stage.get(key):
                raise BadInput(f"schedule.{key} has {stage.get(key)!r}, which is of another kind")
        stage.validate()


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_escaped(item) for item in value]
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


def explain(error: BaseException) -> str:
    cause = (
        error if isinstance(error, OmegaConfBaseException) else error.__cause__ or error.__context__
    )
    if isinstance(cause, BadInput):
        return str(cause)
    key, lines = getattr(cause, "full_key", None), str(error).strip().splitlines() or [repr(error)]
    if key and isinstance(cause, AttributeError | KeyError):
        return _unknown(key)
    if key:
        return f"{key}: {str(cause).splitlines()[0]}"
    kept = " ".join(lines).partition("Config search path")[0].partition("See https")[0]
    return " ".join(kept.split())


def _keys(section: Any, prefix: str = "") -> Iterator[str]:
    for item in fields(section):
        yield prefix + item.name
        if is_dataclass(item.type):
            yield from _keys(item.type, f"{item.name}.")


def _unknown(key: str) -> str:
    close = difflib.get_close_matches(key, list(_keys(TrainConfig)), 1)
    return f"there is no setting {key}" + (f"; did you mean {close[0]}?" if close else "")
