"""The layout of a run's folder. No other module knows the name of a file in it."""

import json
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from gonnect.errors import BadInput

RUNS = Path("runs")
BOT = "bot.onnx"
"""In a run, and in each of its checkpoints."""


def _entry(name: str) -> property:
    return property(lambda run: run.path / name)


@dataclass(frozen=True)
class Run:
    """A folder that holds a run, or will."""

    path: Path

    config = _entry("config.yaml")
    plan = _entry("plan.json")
    bot = _entry(BOT)
    checkpoint_folder = _entry("checkpoints")
    replay_folder = _entry("replay")
    metrics = _entry("metrics.jsonl")
    changes = _entry("changes.jsonl")
    ratings = _entry("ratings.json")
    evaluation = _entry("evaluation.jsonl")
    tensorboard = _entry("tensorboard")
    damaged = _entry("damaged")
    lock = _entry(".lock")

    @classmethod
    def new(cls, label: str) -> Self:
        stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
        paths = (RUNS / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
        return cls(next(path for path in paths if not path.exists()))

    @classmethod
    def latest(cls) -> Self:
        """The one under `runs/`, or in a sweep there, that saved last."""
        runs = [run for run in map(cls, [*RUNS.glob("*"), *RUNS.glob("*/*")]) if run.exists]
        if not runs:
            raise BadInput(f"resume=latest, but there is no run under {RUNS.resolve()}")
        return max(runs, key=lambda run: run.checkpoint_folder.stat().st_mtime)

    @classmethod
    def of_checkpoint(cls, folder: Path) -> Self | None:
        run = cls(folder.absolute().parent.parent)
        return run if run.exists and folder.absolute().parent == run.checkpoint_folder else None

    @property
    def exists(self) -> bool:
        return self.config.is_file() and self.checkpoint_folder.is_dir()

    def checkpoint(self, samples: int) -> Path:
        return self.checkpoint_folder / f"{samples:010d}"

    def checkpoints(self) -> list[Path]:
        """The finished ones, oldest first. Each is named for its count of samples."""
        folders = (path for path in self.checkpoint_folder.glob("*") if path.name.isdecimal())
        return sorted(folders, key=lambda path: int(path.name))

    def best_checkpoint(self) -> Path | None:
        """The one that `gonnect rate` last put on top, of those not thinned out since."""
        present = {path.name: path for path in self.checkpoints()}
        try:
            ratings = json.loads(self.ratings.read_bytes())
            if ratings["best"] in present:
                return present[ratings["best"]]
            rated = ratings["checkpoints"]
            return present[max(present.keys() & rated, key=lambda name: (rated[name]["elo"], name))]
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def shards(self) -> list[Path]:
        """The files of the replay, oldest first."""
        paths = (path for path in self.replay_folder.glob("*.npz") if path.stem.isdecimal())
        return sorted(paths, key=lambda path: int(path.stem))
