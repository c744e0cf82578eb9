"""Checking the name of an output before the work, and writing it afterwards."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.files import home_expanded, write_atomically
from gonnect.outputs.kinds import Kind
from gonnect.runs import Run

_SUFFIXES_IN_USE = ".onnx .pt .npz .yaml .json .jsonl .csv .sgf .html .png .svg .pdf"


def check_output(path: Path, kind: Kind, *others: Path | None) -> Path:
    """Refuse a name before the work that would fill it, or return the file that it leads to.

    `others` are the files that the command reads, or writes besides.
    """
    with _as_bad_input(path):
        named = home_expanded(path)
        if is_stream(named):
            if kind.needs_suffix:
                _check_name(path, kind)
            return named
        target = _real(named)
        if any(other and _real(home_expanded(other)) == target for other in others):
            raise BadInput(f"this command uses {path} already; give {kind.name} another name")
        if obstacle := _obstacle(named, target):
            raise BadInput(f"cannot write {path}: {obstacle}; choose another name")
        if target.exists() and target.stat().st_size and not kind.recognises(target):
            raise BadInput(
                f"{path} exists and is not {kind.name}, so it was not replaced; choose another name"
            )
        _check_name(path, kind)
        return target


def write_output(path: Path, kind: Kind, data: bytes) -> None:
    target = check_output(path, kind)  # Again, since the work may have taken hours.
    if descriptor := _standard_stream(target):
        sys.stdout.flush()
        with os.fdopen(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    elif is_stream(target):
        target.write_bytes(data)
    else:
        write_atomically(target, data, keep_mode=True)


def output_folder(path: Path) -> Path:
    """A folder for new files, made if need be."""
    with _as_bad_input(path):
        folder = home_expanded(path)
        if _is_in_checkpoints(folder) or _is_in_checkpoints(_real(folder)):
            raise BadInput(f"cannot write {path}: it is among a run's checkpoints; choose another")
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"cannot write {path}: it is a file, not a folder; choose another name")
        folder.mkdir(parents=True, exist_ok=True)
        if _is_read_only(folder):
            raise BadInput(f"cannot write {path}: the folder is read-only; choose another")
        return folder


def write_new(path: Path, data: bytes) -> bool:
    """False if the name is taken. Of several processes that want one name, only one gets it."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        write_atomically(path, data)
    except BaseException:
        path.unlink()
        raise
    return True


def is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device() or bool(_standard_stream(path))


def _check_name(path: Path, kind: Kind) -> None:
    suffix = path.suffix.lower()
    if suffix not in kind.suffixes and (kind.needs_suffix or suffix in _SUFFIXES_IN_USE.split()):
        raise BadInput(f"{path} is no name for {kind.name}; end its name in {kind.suffixes[0]}")


def _obstacle(named: Path, target: Path) -> str | None:
    if target.is_dir():
        return "it is a folder"
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if os.path.lexists(target) and not target.is_file():
        return "it is neither a file nor a pipe"
    for place in named, target:
        if _is_in_checkpoints(place) or _is_runs_bot(place):
            return "it belongs to a run, which training alone may change"
    if target.exists() and _is_read_only(target):
        return "it is read-only"
    return "the folder is read-only" if _is_read_only(target.parent) else None


def _is_runs_bot(path: Path) -> bool:
    return (run := Run(path.parent)).exists and path == run.bot


def _is_in_checkpoints(path: Path) -> bool:
    path = Path(os.path.abspath(path))  # noqa: PTH100 (It drops `..`, and follows no link.)
    return any(
        run.exists and path.is_relative_to(run.checkpoint_folder) for run in map(Run, path.parents)
    )


def _is_read_only(path: Path) -> bool:
    """The mode counts too, since root has access to everything."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _standard_stream(path: Path) -> int | None:
    """The descriptor of stdout or stderr, if `path` is where that goes, as /dev/stdout is."""
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links, up to Python 3.12.


@contextmanager
def _as_bad_input(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}; choose another name") from None
