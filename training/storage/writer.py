"""Saving a run's checkpoints and replay, under the lock that admits one trainer."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import filelock

from gonnect.errors import BadInput, NewerFormat
from gonnect.files import PARTIAL, replace, write_atomically
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run

from ..replay.games import Games, joined
from .checkpoints import Checkpoint, surplus
from .shards import read_shard, write_shard


def check_free(run: Run) -> None:
    """A new run's folder may hold only what a trainer leaves if it is killed at its very start."""
    if run.path.exists() and not run.path.is_dir():
        raise BadInput(f"run_dir={run.path} is a file, not a folder")
    for entry in run.path.glob("*"):
        is_empty = entry in (run.checkpoint_folder, run.replay_folder) and not any(entry.glob("*"))
        if not (is_empty or entry == run.lock or entry.match(f".{run.config.name}.*{PARTIAL}")):
            raise BadInput(f"{run.path} holds other files, such as {entry.name}, and is not a run")


class RunWriter:
    def __init__(self, run: Run, note: Callable[[str], None]) -> None:
        self.run, self.note = run, note
        self._unsaved: list[Games] = []
        self._shards: dict[str, int] = {}  # Positions by file name, oldest first.

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The operating system frees the lock when its holder dies, however it dies."""
        lock = filelock.FileLock(self.run.lock)
        try:
            self.run.checkpoint_folder.mkdir(parents=True, exist_ok=True)
            self.run.replay_folder.mkdir(exist_ok=True)
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise BadInput(  # Without flock, the lock is a file that a kill leaves behind.
                f"another trainer is at work in {self.run.path}; if none is, delete {self.run.lock}"
            ) from None
        except (PermissionError, NotADirectoryError, FileNotFoundError) as error:
            raise BadInput(f"cannot write to {self.run.path}: {error.strerror}") from None
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):
                raise
            self.note(f"{self.run.path} cannot be locked here, so start no second trainer in it.")
        try:
            yield
        finally:
            lock.release()

    def check_unchanged(self, last_checkpoint: Path | None) -> None:
        """The run was read before it was locked."""
        if next(reversed(self.run.checkpoints()), None) != last_checkpoint:
            raise BadInput(f"another trainer has just been at work in {self.run.path}; start again")

    def add(self, games: Games) -> None:
        """Keep games for the next checkpoint to write."""
        if len(games.lengths):
            self._unsaved.append(games)

    def save(self, checkpoint: Checkpoint, *, keeps_all: bool) -> Path:
        """Each step leaves a run that can be resumed: first write what is new, then delete."""
        before, window = set(self._shards), checkpoint.state["window"]
        samples = checkpoint.counters.samples
        for _, parts in groupby(self._unsaved, lambda games: games.size):
            games = joined(list(parts))
            name = f"{self._next_shard_number():08d}.npz"
            write_shard(self.run.replay_folder / name, games)
            self._shards[name] = games.positions
        self._unsaved.clear()
        while self._shards and sum(list(self._shards.values())[1:]) >= window:
            del self._shards[next(iter(self._shards))]
        checkpoint.state["shards"] = list(self._shards)
        # Two checkpoints with no training between them would otherwise share a name.
        number = max([samples, *(int(other.name) + 1 for other in self.run.checkpoints()[-1:])])
        folder = self.run.checkpoint(number)
        checkpoint.write(folder)
        write_atomically(self.run.bot, checkpoint.bot.to_bytes())
        for path in () if keeps_all else self.run.shards():
            if path.name not in before | self._shards.keys():  # The last checkpoint's stay too.
                with self._tidying(path):
                    path.unlink()
        return folder

    def thin(self, keep: int) -> None:
        """Delete surplus checkpoints, but never the top-rated one."""
        for folder in surplus(self.run.checkpoints(), keep, {self.run.best_checkpoint()}):
            doomed = folder.with_name(folder.name + PARTIAL)  # No reader meets half a checkpoint.
            with self._tidying(folder):
                replace(folder, doomed)
                shutil.rmtree(doomed, ignore_errors=True)

    def set_aside(self, damaged: Mapping[Path, BadInput]) -> None:
        for path, reason in damaged.items():
            if os.path.lexists(path):
                self.run.damaged.mkdir(exist_ok=True)
                replace(path, self.run.damaged / f"{time.time_ns()}-{path.name}")
            self.note(
                f"{reason}. Going on without it; what is left of it is in {self.run.damaged}."
            )

    def mend_bot(self, checkpoint: Checkpoint) -> None:
        """The run's own bot is a copy of the checkpoint's."""
        try:
            BotFile.read(self.run.bot)
        except NewerFormat:
            raise
        except BadInput as error:
            write_atomically(self.run.bot, checkpoint.bot.to_bytes())
            self.note(f"{error}. It is now restored from the newest checkpoint.")

    def stored_games(self, checkpoint: Checkpoint) -> Iterator[Games]:
        for name in checkpoint.state["shards"]:
            path = self.run.replay_folder / Path(name).name
            try:
                games = read_shard(path, checkpoint.bot.info.game)
            except NewerFormat:
                raise
            except BadInput as error:
                self.set_aside({path: error})
            else:
                self._shards[path.name] = games.positions
                yield games

    def clear_partial_files(self) -> None:
        for folder in self.run.path, self.run.checkpoint_folder, self.run.replay_folder:
            for path in folder.glob(f"*{PARTIAL}"):
                with self._tidying(path):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    @contextmanager
    def _tidying(self, path: Path) -> Iterator[None]:
        """On Windows a file cannot be deleted while a scanner or a reader holds it."""
        try:
            yield
        except OSError as error:
            self.note(f"Cannot remove {path} ({error.strerror}); it will be tried again later.")

    def _next_shard_number(self) -> int:
        return 1 + max((int(path.stem) for path in self.run.shards()), default=0)
