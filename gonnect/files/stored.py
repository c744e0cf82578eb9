"""Reading what an earlier process stored."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput, NewerFormat


def json_objects(lines: str) -> Iterator[dict[str, Any]]:
    """Of a file that is only ever appended to. A line that a kill cut short is passed over."""
    for line in lines.splitlines():
        with suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                yield entry


def check_version(path: Path, found: object, supported: int) -> None:
    """Refuse a file that a later release wrote."""
    if not isinstance(found, int):
        raise BadInput(f"{path} is damaged: it has no format version")
    if found > supported:
        raise NewerFormat(
            f"{path} has format version {found}, and this release reads up to {supported}; "
            "upgrade gonnect-zero"
        )
