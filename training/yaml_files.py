"""Reading YAML that people have edited."""

from pathlib import Path
from typing import Any

import yaml

from gonnect.errors import BadInput

MAX_BYTES = 1 << 20
MAX_DEPTH = 32


def read_yaml(path: Path) -> dict[str, Any]:
    """A mapping, from UTF-8 or UTF-16 with any line ends. An error names the file and line."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is too large for a config file: the limit is 1 MB")
        data = path.read_bytes()
        _check_shape(path, data)
        settings = yaml.safe_load(data)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise BadInput(describe(error, path)) from None
    if not isinstance(settings, dict):
        raise BadInput(f"{path} should hold `key: value` lines")
    return settings


def describe(error: yaml.YAMLError, path: object = None) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        mark, began = error.problem_mark, error.context_mark
        context = f" ({error.context} from line {began.line + 1})" if began else ""
        return f"{path or mark.name}, line {mark.line + 1}: {error.problem}{context}"
    return f"{path or 'a config file'} is not YAML text: {' '.join(str(error).split())}"


def _check_shape(path: Path, data: bytes) -> None:
    """Aliases and deep nesting let a small file take any amount of time."""
    depth = 0
    for event in yaml.parse(data):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            line = event.start_mark.line + 1
            raise BadInput(f"{path}, line {line}: no aliases, and no nesting past {MAX_DEPTH}")
