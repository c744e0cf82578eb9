"""Writing files so that neither a reader nor a crash ever meets half of one."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput, NewerFormat

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes, *, keep_mode: bool = False) -> None:
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if keep_mode and path.exists():
            shutil.copymode(path, partial)
        replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def replace(source: Path, target: Path) -> None:
    """Rename, and retry for two seconds: Windows refuses while a reader holds the target."""
    for _ in range(20):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    source.replace(target)


def home_expanded(name: str | Path, *, strict: bool = True) -> Path:
    """A shell leaves the `~` of a quoted path alone, and that of a user whom it does not know.

    Unless `strict`, so does this with the second: the path then simply does not exist.
    """
    path = Path(name)
    try:
        return path.expanduser()
    except (RuntimeError, ValueError):
        is_plain_name = len(path.parts) == 1 or os.path.lexists(path.parts[0])
        if is_plain_name or not strict:
            return path
        raise BadInput(f"{path}: there is no home folder {path.parts[0]}; spell it out") from None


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
