"""Writing files so that neither a reader nor a crash ever meets half of one."""

import json
import os
import time
import uuid
from pathlib import Path

from gonnect.errors import BadInput, NewerFormat

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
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


def decoded(data: bytes) -> str:
    """Text from UTF-8 or UTF-16, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), "replace")


def check_writable(path: Path) -> None:
    """Refuse an output file before the work that would fill it."""
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise BadInput(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise BadInput(f"cannot write {path}: the folder is read-only")


def check_version(path: Path, found: object, supported: int) -> None:
    """Refuse a file that a later release wrote."""
    if not isinstance(found, int):
        raise BadInput(f"{path} is damaged: it has no format version")
    if found > supported:
        raise NewerFormat(
            f"{path} has format version {found}, and this release reads up to {supported}; "
            "upgrade gonnect-zero"
        )
