"""Reading YAML that people have edited."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from gonnect.errors import BadInput
from gonnect.files.text import decoded

MAX_BYTES = 1 << 20
MAX_DEPTH = 32


def read_yaml(path: Path) -> dict[str, Any]:
    settings = yaml.load(read_yaml_text(path), _StrictLoader)
    if not isinstance(settings, dict):
        raise BadInput(f"{path} should hold `key: value` lines")
    return settings


def read_yaml_text(path: Path) -> str:
    """Text that is sure to load, from UTF-8 or UTF-16. An error names the file and line."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is too large for a config file: the limit is 1 MB")
        text = decoded(path.read_bytes())
        _check_shape(path, text)
        yaml.load(text, _StrictLoader)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        mark, began = error.problem_mark, error.context_mark
        context = f" ({error.context} from line {began.line + 1})" if began else ""
        raise BadInput(
            f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}{context}"
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{path} is not YAML text: {' '.join(str(error).split())}") from None
    return text


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping) and (value or not prefix):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `flattened`."""
    top: dict[str, Any] = {}
    for key, value in settings.items():
        *path, name = key.split(".")
        section = top
        for part in path:
            if not isinstance(section := section.setdefault(part, {}), dict):
                raise BadInput(f"{key} cannot be set, since {part} has a value of its own")
        section[name] = value
    return top


def is_within(key: str, names: Iterable[str]) -> bool:
    """Whether a dotted key is one of some settings, or lies in one of some sections."""
    return any(f"{key}.".startswith(f"{name}.") for name in names)


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{name} is set twice", key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


# PyYAML follows YAML 1.1, where `1e-3` is text. People, and Hydra, take it for a number.
_StrictLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def _check_shape(path: Path, text: str) -> None:
    """Aliases and deep nesting let a small file take any amount of time."""
    depth = 0
    for event in yaml.parse(text):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise BadInput(f"{path}, line {line}: no aliases, and no nesting past {MAX_DEPTH}")
