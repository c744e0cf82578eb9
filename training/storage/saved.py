"""A run's plan on disk, and the point from which the run goes on.

config.yaml has every setting, for people to read and edit. plan.json has the request, and the
settings as they were written, so that an edit shows.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import yaml

from gonnect.errors import BadInput
from gonnect.files import check_version, home_expanded, write_atomically
from gonnect.files.validation import validated
from gonnect.files.yaml_files import flattened, is_within, nested, read_yaml
from gonnect.games.registry import stored_name
from gonnect.players.locate import BEST, is_builtin, locate_bot
from gonnect.runs import Run, migrations
from gonnect.runs.history import differences, settings_before

from ..events import Counters
from ..plan.plan import Plan
from ..plan.request import OPEN, SCHEDULE, Request
from ..stage import share_spent
from .checkpoints import Checkpoint, newest_sound

# A run can move, and no file may pick a cluster or a listener.
UNSAVED = "run_dir", "resume", "cluster.address", "logger"


@dataclass
class _PlanFile:
    named: dict[str, Any]
    defaults: dict[str, Any]
    machine: str
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        self.named = savable(self.named)
        self.defaults = savable(migrations.completed(self.defaults))
        self.settings = savable(migrations.completed(self.settings))


@dataclass(frozen=True)
class Saved:
    """Reading it changes nothing."""

    run: Run
    folder: Path | None
    """The checkpoint's."""
    checkpoint: Checkpoint | None
    written: Plan
    """As the run last stored it."""
    edits: dict[str, Any]
    """What a person has changed in config.yaml since."""
    damaged: Mapping[Path, BadInput] = field(default_factory=dict)
    """The later checkpoints, and what is wrong with each."""

    @classmethod
    def newest(cls, run: Run) -> Self:
        checkpoint, damaged = newest_sound(run)
        sound = [folder for folder in run.checkpoints() if folder not in damaged]
        return replace(cls._at(run, sound[-1] if checkpoint else None, checkpoint), damaged=damaged)

    @classmethod
    def named(cls, name: str) -> Self:
        """For `fork=`: a run's newest sound checkpoint, `RUN:best` or a checkpoint's folder."""
        path = locate_bot(name).parent if name.lower().endswith(BEST) else home_expanded(name)
        if Run(path).exists:
            if not (saved := cls.newest(Run(path))).checkpoint:
                raise BadInput(f"fork={name}, but that run has no checkpoint yet")
            return saved
        if not (run := Run.of_checkpoint(path)):
            way_out = "; init= starts from a bot" if path.is_file() or is_builtin(name) else ""
            raise BadInput(f"fork={name}, but that is no run, and no checkpoint of one{way_out}")
        kept = {int(folder.name): folder for folder in run.checkpoints()}
        if not re.fullmatch(r"[0-9]{1,20}", path.name) or int(path.name) not in kept:
            raise BadInput(f"fork={name}, but the run keeps only: {', '.join(map(str, kept))}")
        return cls._at(run, kept[int(path.name)], Checkpoint.read(kept[int(path.name)]))

    @classmethod
    def _at(cls, run: Run, folder: Path | None, checkpoint: Checkpoint | None) -> Self:
        stored, edits = _read(run)
        try:
            settings = Request(stored.settings).given
            if checkpoint and (taken := checkpoint.state["steps_taken"]):
                at = checkpoint.counters
                spent = share_spent(settings, at.seconds, at.samples) or 0
                settings = migrations.with_steps_due(settings, taken, spent)
            plan = Plan.of(Request(stored.named, stored.defaults), stored.machine, settings)
        except BadInput as error:
            raise BadInput(f"{run.config}: {error}") from None
        return cls(run, folder, checkpoint, plan, edits)

    @property
    def last_written(self) -> Path | None:
        return next(iter(self.damaged), self.folder)

    @property
    def counters(self) -> Counters:
        return self.checkpoint.counters if self.checkpoint else Counters()

    @property
    def plan(self) -> Plan:
        """From the checkpoint on."""
        return self.written.at(self.counters.seconds, self.counters.samples)

    @property
    def trained_under(self) -> dict[str, Any]:
        """The settings that were in force when the checkpoint was saved."""
        if self.checkpoint and (told := self.checkpoint.state["settings"]):
            return told
        earlier = settings_before(self.run, self.counters.seconds)
        return {key: earlier.get(key, now) for key, now in savable(self.plan.stage.flat()).items()}

    @property
    def as_it_stood(self) -> dict[str, Any]:
        """The plan from the checkpoint on, without the changes that later resumes made."""
        stepped = differences(self.written.stage.flat(), self.plan.stage.flat())
        return self.plan.flat() | {k: v for k, v in self.trained_under.items() if k not in stepped}


def savable(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if not is_within(key, UNSAVED)}


def write_plan(run: Run, plan: Plan) -> None:
    """If a crash parts the two files, the new settings count as edits, so none is lost."""
    version = {"format_version": migrations.RUN_VERSION}
    stored = _PlanFile({**plan.request.named}, {**plan.request.defaults}, plan.machine, plan.flat())
    write_atomically(run.config, as_yaml(version | stored.settings).encode())
    write_atomically(run.plan, json.dumps(version | vars(stored), indent=1).encode())


def as_yaml(settings: Mapping[str, Any]) -> str:
    plain = json.loads(json.dumps(nested(settings)))  # Or lists that are one object become aliases.
    return yaml.safe_dump(plain, sort_keys=False)


def lost_settings(run: Run) -> list[str]:
    return migrations.lost_settings(dict(flattened(read_yaml(run.config))))


def stored_request(run: Run) -> Request:
    stored, edits = _read(run)
    return Request(stored.named | edits, stored.defaults)


def read_settings(path: Path) -> dict[str, Any]:
    """All that a run's config.yaml says, of any version. Nothing in it is interpolated."""
    shown = dict(flattened(read_yaml(path)))
    stored_name(shown.get("game"), path)
    check_version(path, shown.get("format_version"), migrations.RUN_VERSION)
    if shown.pop("format_version") < migrations.RUN_VERSION:
        shown = migrations.run_settings(shown)
    return savable(migrations.completed(shown))


def _read(run: Run) -> tuple[_PlanFile, dict[str, Any]]:
    """The plan as it was written, and the edits. Before version 3 there is no plan.json."""
    shown = read_settings(run.config)
    try:
        told = json.loads(run.plan.read_bytes())
        stored = validated(_PlanFile, told)
    except FileNotFoundError:
        stored = _PlanFile(**migrations.run_plan(dict(flattened(read_yaml(run.config))), OPEN))
    except (ValueError, RecursionError):
        raise BadInput(f"{run.plan} is damaged; delete it to go on with {run.config}") from None
    for settings in stored.named, stored.defaults, stored.settings:
        stored_name(settings.get("game"), run.plan)
    shown = {key: [] for key in stored.settings if key.startswith(SCHEDULE)} | shown
    return stored, {k: v for k, v in shown.items() if v != stored.settings.get(k, OPEN)}
