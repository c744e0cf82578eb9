"""Hydra's override grammar."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gonnect.files.yaml_files import flattened

_PATHS = "run_dir", "resume", "init", "fork", "data", "teacher", "selfplay.openings"


def key_of(override: str) -> str:
    return override.partition("=")[0].strip().lstrip("+~")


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


def forgiving(argument: str) -> str:
    """Take what Hydra would refuse: a path with brackets or accents, a new key with no `+`."""
    if argument.startswith(("schedule.", "logger.", "logger={")):
        return f"++{argument}"
    key, _, value = argument.partition("=")
    if key == "logger" and "." in value:
        return f"++logger._target_={value}"
    is_plain_path = key in _PATHS and not re.match(r"""$|['"]|.*(,|\$\{)""", value)
    return f"{key}={quoted(value)}" if is_plain_path else argument
