"""The kinds of file that commands write, and how each is recognised."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class Kind:
    name: str
    """As in "it is not *a bot*"."""
    suffixes: tuple[str, ...]
    """The usual one first."""
    recognises: Callable[[Path], bool]
    """Whether a file that is there already, and is not empty, is of this kind."""
    needs_suffix: bool = False
    """Otherwise any name will do that does not promise another of our kinds."""


def head(path: Path) -> bytes:
    """The start of a file, by which to recognise it."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _is_onnx(path: Path) -> bool:
    """A damaged bot is one too. Each starts with the tag of its first field, the IR version."""
    return head(path).startswith(b"\x08")


BOT_FILE = Kind("a bot", (".onnx", ""), _is_onnx, needs_suffix=True)
