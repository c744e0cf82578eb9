"""Paths as people type them."""

import os
from pathlib import Path

from gonnect.errors import BadInput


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
