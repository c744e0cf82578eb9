"""A checkpoint: a folder with a bot, the trainer's state and the unfinished games."""

import io
import pickle
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch

from gonnect.errors import BadInput, NewerFormat
from gonnect.files import PARTIAL, check_version, replace, write_atomically
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run
from gonnect.runs.folder import BOT
from gonnect.runs.migrations import CHECKPOINT_VERSION, checkpoint_state

from ..events import Counters
from ..network.lineage import cost_of
from ..replay.games import Games
from .shards import read_shard, write_shard

STATE, UNFINISHED = "trainer.pt", "unfinished.npz"


@dataclass
class Checkpoint:
    bot: BotFile
    state: dict[str, Any]
    """Tensors and plain values only, so that loading runs no code."""
    unfinished: Games

    @property
    def counters(self) -> Counters:
        state, learner = self.state, self.state["learner"]
        return Counters(state["seconds"], state["games"], learner["samples"], learner["steps"])

    def write(self, folder: Path) -> None:
        """The folder appears whole or not at all."""
        partial = folder.with_name(folder.name + PARTIAL)
        buffer = io.BytesIO()
        torch.save(self.state | {"format_version": CHECKPOINT_VERSION}, buffer)
        try:
            partial.mkdir()
            write_atomically(partial / BOT, self.bot.to_bytes())
            write_atomically(partial / STATE, buffer.getvalue())
            write_shard(partial / UNFINISHED, self.unfinished)
            replace(partial, folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        bot = BotFile.read(folder / BOT)
        state = checkpoint_state(_read_state(folder / STATE), cost_of(bot)["work"])
        return cls(bot, state, read_shard(folder / UNFINISHED, bot.info.game))


def newest_sound(run: Run) -> tuple[Checkpoint | None, dict[Path, BadInput]]:
    """A run's newest sound checkpoint, and what is wrong with each that came after it."""
    damaged: dict[Path, BadInput] = {}
    for folder in reversed(run.checkpoints()):
        try:
            return Checkpoint.read(folder), damaged
        except NewerFormat:
            raise
        except BadInput as error:
            damaged[folder] = error
    has_bot = run.bot.exists()
    way_out = f"; init={run.bot} starts a new run from its bot" if has_bot else ""
    if damaged:
        raise BadInput(
            f"no checkpoint of this run is sound: {next(iter(damaged.values()))}{way_out}"
        )
    if has_bot or run.shards():
        raise BadInput(f"{run.path} has been trained, but its checkpoints are gone{way_out}")
    return None, {}


def _read_state(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():  # torch itself does not look at the checksums.
                raise zipfile.BadZipFile
        state = torch.load(path, map_location="cpu", weights_only=True)
    except (
        OSError,
        RuntimeError,
        ValueError,
        EOFError,
        pickle.UnpicklingError,
        zipfile.BadZipFile,
    ):
        raise BadInput(f"{path} is missing or damaged") from None
    check_version(
        path, state.get("format_version") if isinstance(state, dict) else None, CHECKPOINT_VERSION
    )
    return state


def surplus(folders: list[Path], keep: int, protected: set[Path | None]) -> list[Path]:
    """Those to delete so that `keep` remain: the newest two, and the rest evenly spread."""
    kept, doomed = list(folders), []
    while len(kept) > keep:
        gaps = {
            kept[i]: int(kept[i + 1].name) - int(kept[i - 1].name)
            for i in range(1, len(kept) - 2)
            if kept[i] not in protected
        }
        if not gaps:
            break
        doomed.append(min(gaps, key=gaps.__getitem__))
        kept.remove(doomed[-1])
    return doomed
