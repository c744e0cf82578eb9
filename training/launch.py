"""From settings to a running loop: the run's folder, its lock, its cluster and its listeners."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput, Failure
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run
from gonnect.runs.history import differences, log_changes

from . import events
from .events import Listener
from .machine import Machine
from .network.kinship import first_bot
from .network.plugins import build_logger
from .network.shape import check_networks
from .outlook import Outlook
from .plan.plan import Plan
from .plan.request import Request
from .reporting.idle import idle_settings
from .reporting.logs import MetricsFile, TensorBoard
from .settings.composing import as_request
from .settings.resolving import plan_for
from .sizing import check_memory
from .stage import Stage
from .state import TrainingState
from .storage.checkpoints import Checkpoint
from .storage.forks import branch
from .storage.saved import Saved, lost_settings, savable, write_plan
from .storage.writer import RunWriter, check_free
from .trainer import Trainer


def train(config: Request | Mapping[str, Any], listeners: Sequence[Listener] = ()) -> events.Ended:
    """Train until the budget is spent or a signal comes. An existing `run_dir` is resumed.

    `config` is what `load_config` gives, or a mapping of what differs from the defaults.
    """
    plan, saved = plan_for(as_request(config))
    if not plan.stage.logger:
        return train_by(plan, saved, listeners)
    logger = build_logger(plan.stage.logger)
    with closing(logger) if hasattr(logger, "close") else nullcontext():
        return train_by(plan, saved, [*listeners, logger])


def train_by(
    plan: Plan, saved: Saved | None, listeners: Sequence[Listener], machine: Machine | None = None
) -> events.Ended:
    """`saved` is the run itself, or the one that it forks."""
    stage, report = plan.stage, _Audience(listeners)
    run = Run(Path(stage.run_dir)) if stage.run_dir else Run.new(f"{stage.game}{stage.size}")
    if not run.exists:
        check_free(run)
    state = prepared(
        plan,
        saved,
        machine or Machine.here(stage.device, stage.threads, stage.cluster.kind),
        report.note,
    )
    writer, outlook = RunWriter(run, report.note), Outlook.of(plan, saved, state.machine)
    # A new run's bad input has ended by here, with nothing written.
    with _cluster(state), writer.locked(), ExitStack() as logs, report.naming_disk_errors(run.path):
        is_resume = saved is not None and saved.run == run
        writer.check_unchanged(saved.last_written if saved and is_resume else None)
        writer.clear_partial_files()
        if not saved:
            write_plan(run, plan)
        elif is_resume:
            _resume(state, plan, saved, writer)
        else:
            _fork(state, saved, writer)
        for notice in idle_settings(state.plan, state.machine):
            report.note(notice)
        if state.is_spent and run.checkpoints():
            ended = events.Ended(run.path, state.stage, state.counters, is_finished=True)
        else:
            report.logs.append(MetricsFile(run, state.counters))
            report.logs.append(logs.enter_context(closing(TensorBoard(run, state.counters))))
            with closing(Trainer(state, writer, report)) as trainer:
                ended = trainer.run(outlook.lines())
        report(ended)
        return ended


def prepared(
    plan: Plan, saved: Saved | None, machine: Machine, note: Callable[[str], None]
) -> TrainingState:
    at = saved.counters if saved else events.Counters()
    plan = plan.at(at.seconds, at.samples)
    check_plan(plan, machine)
    start: Checkpoint | BotFile | None = saved.checkpoint if saved else None
    if not start and plan.stage.init:
        start = first_bot(plan.stage.init, load_game(plan.stage.game, plan.stage.size))
    return TrainingState(plan, machine, note, start)


def check_plan(plan: Plan, machine: Machine | None) -> None:
    """Whatever would fail at a later stage is refused now. Memory is that of `machine`."""
    stages = plan.stages()
    _check_cluster(plan.stage)
    if machine:
        for stage in stages:
            check_memory(stage, machine)
    check_networks(stages)


def _resume(state: TrainingState, plan: Plan, saved: Saved, writer: RunWriter) -> None:
    changes = _changes(saved.plan.flat(), state.plan, writer.note)
    for key in lost_settings(saved.run):
        writer.note(f"This run used {key}, which is no more. It goes on without it.")
    if not changes:  # Then config.yaml goes on telling how the run began.
        plan = replace(plan, stage=saved.written.stage, steps=saved.written.steps)
    if saved.checkpoint:
        writer.set_aside(saved.damaged)
        writer.mend_bot(saved.checkpoint)
        state.restore(saved.checkpoint, writer)
    if changes or not state.is_spent:
        history = differences(saved.trained_under, savable(state.stage.flat()))
        write_plan(writer.run, plan)
        log_changes(writer.run, history, saved.counters.seconds, saved.counters.samples)


def _fork(state: TrainingState, saved: Saved, writer: RunWriter) -> None:
    assert saved.checkpoint
    before = saved.as_it_stood | {"fork": state.stage.fork}  # Branching rewrites its settings.
    write_plan(writer.run, state.plan)
    branch(saved, writer.run, state.stage, writer.note)
    _changes(before, state.plan, writer.note)
    state.restore(saved.checkpoint, writer)


def _changes(before: Mapping[str, Any], plan: Plan, note: Callable[[str], None]) -> bool:
    """Tell the user of each. False if there are none."""
    changes = differences(savable(before), savable(plan.flat()))
    for key, (old, new) in changes.items():
        note(f"Changed {key} from {old} to {new}.")
    return bool(changes)


class _Audience:
    """The caller's listeners, whose errors are their own, and the run's logs."""

    def __init__(self, listeners: Sequence[Listener]) -> None:
        self._listeners = list(listeners)
        self._their_error: OSError | None = None
        self.logs: list[Listener] = []

    def __call__(self, event: events.Event) -> None:
        try:
            for listener in self._listeners:
                listener(event)
        except OSError as error:
            self._their_error = error
            raise
        for log in self.logs:
            log(event)

    def note(self, text: str) -> None:
        self(events.Noted(text))

    @contextmanager
    def naming_disk_errors(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error is self._their_error:
                raise
            raise Failure(
                f"cannot write to {path}: {error.strerror or error}. "
                "Once that is put right, the run resumes from its last checkpoint"
            ) from error


def _check_cluster(stage: Stage) -> None:
    if stage.cluster.kind == "ray" and not find_spec("ray"):
        raise BadInput("cluster=ray needs Ray: install this package with its [cluster] extra")


def _cluster(state: TrainingState) -> AbstractContextManager[None]:
    if state.stage.cluster.kind == "local":
        return nullcontext()
    from .selfplay.cluster.connection import connected

    return connected(state.stage.cluster.address, state.machine.cores)
