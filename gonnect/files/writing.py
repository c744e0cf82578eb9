"""Writing files so that neither a reader nor a crash ever meets half of one."""

import os
import shutil
import time
import uuid
from pathlib import Path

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
