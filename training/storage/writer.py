"""A run's folder: its settings, checkpoints and replay, and the lock that admits one trainer."""

import errno
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import filelock
import yaml

from gonnect.errors import BadInput, NewerFormat
from gonnect.files import PARTIAL, replace, write_atomically
from gonnect.files.yaml_files import read_yaml
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run
from gonnect.runs.folder import BOT

from ..config import UNSAVED, TrainConfig
from ..events import Counters
from ..replay.games import Games, joined
from .checkpoints import Checkpoint, surplus
from .shards import REPLAY, read_shard, shard_files, write_shard

FORMAT_VERSION = 2
LOCK, DAMAGED = ".lock", "damaged"
CHANGES, CHANGES_VERSION = "changes.jsonl", 1


def saved_settings(path: Path) -> dict[str, Any] | None:
    """The settings of the run in a folder; None if the folder is free for a new run."""
    if not Run(path).exists:
        if path.exists() and not path.is_dir():
            raise BadInput(f"run_dir={path} is a file, not a folder")
        others = [entry.name for entry in path.glob("*") if not _is_leftover(entry)]
        if others:
            raise BadInput(f"{path} holds other files, such as {others[0]}, and is not a run")
        return None
    return read_yaml(Run(path).config)


def newest_sound(path: Path) -> tuple[Checkpoint | None, dict[Path, BadInput]]:
    """A run's newest sound checkpoint, and what is wrong with each that came after it."""
    damaged: dict[Path, BadInput] = {}
    for folder in reversed(Run(path).checkpoints()):
        try:
            return Checkpoint.read(folder), damaged
        except NewerFormat:
            raise
        except BadInput as error:
            damaged[folder] = error
    has_bot = (path / BOT).exists()
    way_out = f"; init={path / BOT} starts a new run from its bot" if has_bot else ""
    if damaged:
        raise BadInput(
            f"no checkpoint of this run is sound: {next(iter(damaged.values()))}{way_out}"
        )
    if has_bot or any((path / REPLAY).glob("*.npz")):
        raise BadInput(f"{path} has been trained, but its checkpoints are gone{way_out}")
    return None, {}


def _is_leftover(entry: Path) -> bool:
    """What a trainer leaves if it is killed before it has written its settings."""
    is_empty_folder = entry.name in ("checkpoints", REPLAY) and not any(entry.glob("*"))
    return is_empty_folder or entry.name == LOCK or entry.match(f".config.yaml.*{PARTIAL}")


class RunWriter:
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path = path
        self._warn = warn
        self._unsaved: list[Games] = []
        self._shards: dict[str, int] = {}  # Positions by file name, oldest first.

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The operating system frees the lock when its holder dies, however it dies."""
        lock = filelock.FileLock(self.path / LOCK)
        try:
            (Run(self.path).checkpoint_folder).mkdir(parents=True, exist_ok=True)
            (self.path / REPLAY).mkdir(exist_ok=True)
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise BadInput(  # Without flock, the lock is a file that a kill leaves behind.
                f"another trainer is at work in {self.path}; if none is, delete {lock.lock_file}"
            ) from None
        except (PermissionError, NotADirectoryError, FileNotFoundError) as error:
            raise BadInput(f"cannot write to {self.path}: {error.strerror}") from None
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):
                raise
            self._warn(f"{self.path} cannot be locked here, so start no second trainer in it.")
        try:
            yield
        finally:
            lock.release()

    def save_settings(self, config: TrainConfig) -> None:
        settings = asdict(config.changed(dict.fromkeys(UNSAVED)))
        del settings["run_dir"], settings["resume"], settings["logger"]
        text = yaml.safe_dump({"format_version": FORMAT_VERSION, **settings}, sort_keys=False)
        write_atomically(Run(self.path).config, text.encode())

    def log_changes(self, changes: Mapping[str, tuple[Any, Any]], at: Counters) -> None:
        path = self.path / CHANGES
        moment = {"format_version": CHANGES_VERSION, "seconds": at.seconds, "samples": at.samples}
        lines = (
            moment | {"key": key, "old": old, "new": new} for key, (old, new) in changes.items()
        )
        if text := "".join(json.dumps(line) + "\n" for line in lines):
            write_atomically(path, (path.read_bytes() if path.exists() else b"") + text.encode())

    def add(self, games: Games) -> None:
        """Keep games for the next checkpoint to write."""
        if len(games.lengths):
            self._unsaved.append(games)

    def save(self, checkpoint: Checkpoint, samples: int, window: int, keeps_all: bool) -> Path:
        """Each step leaves a run that can be resumed: first write what is new, then delete."""
        before = set(self._shards)
        for _, parts in groupby(self._unsaved, lambda games: games.size):
            games = joined(list(parts))
            name = f"{self._next_shard_number():08d}.npz"
            write_shard(self.path / REPLAY / name, games)
            self._shards[name] = games.positions
        self._unsaved.clear()
        while self._shards and sum(list(self._shards.values())[1:]) >= window:
            del self._shards[next(iter(self._shards))]
        checkpoint.state["shards"] = list(self._shards)
        # Two checkpoints with no training between them would otherwise share a name.
        number = max(
            [samples, *(int(other.name) + 1 for other in Run(self.path).checkpoints()[-1:])]
        )
        folder = Run(self.path).checkpoint_folder / f"{number:010d}"
        checkpoint.write(folder)
        write_atomically(self.path / BOT, checkpoint.bot.to_bytes())
        for path in () if keeps_all else shard_files(self.path):
            if path.name not in before | self._shards.keys():  # The last checkpoint's stay too.
                with self._tidying(path):
                    path.unlink()
        return folder

    def thin(self, keep: int, anchor: str | None) -> None:
        """Delete surplus checkpoints, but never the top-rated one or the examiner's anchor."""
        protected = {
            Run(self.path).best_checkpoint(),
            Run(self.path).checkpoint_folder / str(anchor),
        }
        for folder in surplus(Run(self.path).checkpoints(), keep, protected):
            doomed = folder.with_name(folder.name + PARTIAL)  # No reader meets half a checkpoint.
            with self._tidying(folder):
                replace(folder, doomed)
                shutil.rmtree(doomed, ignore_errors=True)

    def newest_checkpoint(self) -> Checkpoint | None:
        """The newest that is sound. Damaged ones after it are set aside, unless all are damaged."""
        checkpoint, damaged = newest_sound(self.path)
        for path, reason in damaged.items():
            self._set_aside(path, reason)
        return checkpoint

    def mend_bot(self, checkpoint: Checkpoint) -> None:
        """The run's own bot is a copy of the checkpoint's."""
        try:
            BotFile.read(self.path / BOT)
        except NewerFormat:
            raise
        except BadInput as error:
            write_atomically(self.path / BOT, checkpoint.bot.to_bytes())
            self._warn(f"{error}. It is now restored from the newest checkpoint.")

    def bot_of(self, checkpoint: str | None) -> BotFile | None:
        """The bot of the checkpoint of that name, if it is there and sound."""
        try:
            return BotFile.read(Run(self.path).checkpoint_folder / str(checkpoint) / BOT)
        except BadInput:
            return None

    def stored_games(self, checkpoint: Checkpoint) -> Iterator[Games]:
        for name in checkpoint.state["shards"]:
            path = self.path / REPLAY / Path(name).name
            try:
                games = read_shard(path, checkpoint.bot.info.game)
            except NewerFormat:
                raise
            except BadInput as error:
                self._set_aside(path, error)
            else:
                self._shards[path.name] = games.positions
                yield games

    def clear_partial_files(self) -> None:
        for folder in self.path, Run(self.path).checkpoint_folder, self.path / REPLAY:
            for path in folder.glob(f"*{PARTIAL}"):
                with self._tidying(path):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    @contextmanager
    def _tidying(self, path: Path) -> Iterator[None]:
        """On Windows a file cannot be deleted while a scanner or a reader holds it."""
        try:
            yield
        except OSError as error:
            self._warn(f"Cannot remove {path} ({error.strerror}); it will be tried again later.")

    def _next_shard_number(self) -> int:
        return 1 + max((int(path.stem) for path in shard_files(self.path)), default=0)

    def _set_aside(self, path: Path, reason: BadInput) -> None:
        if os.path.lexists(path):
            (self.path / DAMAGED).mkdir(exist_ok=True)
            replace(path, self.path / DAMAGED / f"{time.time_ns()}-{path.name}")
        self._warn(
            f"{reason}. Going on without it; what is left of it is in {self.path / DAMAGED}."
        )
