"""From settings to a running loop: the run's folder, its lock, its cluster and its listeners."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from gonnect.errors import Failure
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import locate_bot
from gonnect.runs import Run
from gonnect.runs.folder import BOT
from gonnect.system.hardware import usable_cores

from . import events
from .config import TrainConfig
from .data.loading import load_data
from .data.openings import load_openings
from .data_trainer import DataTrainer
from .events import Listener
from .network.devices import choose_device
from .network.plugins import build_logger
from .network.shape import check_networks
from .plan.schedule import Schedule
from .replay.dataset import Dataset
from .reporting.logs import MetricsFile, TensorBoard
from .settings.composing import as_config
from .settings.effects import idle_settings
from .settings.resolving import changes, changes_in_force
from .sizing import check_memory, size_run
from .state import TrainingState
from .storage.forks import Fork
from .storage.writer import RunWriter
from .trainer import Trainer


def train(
    config: TrainConfig | Mapping[str, Any], listeners: Sequence[Listener] = ()
) -> events.Ended:
    """Train until the budget is spent or a signal comes. An existing `run_dir` is resumed.

    `config` is a `TrainConfig`, or a mapping of the settings that differ from the defaults.
    """
    config = as_config(config)
    if not config.logger:
        return _train(config, listeners)
    logger = build_logger(config.logger)
    with closing(logger) if hasattr(logger, "close") else nullcontext():
        return _train(config, [*listeners, logger])


def _train(config: TrainConfig, listeners: Sequence[Listener]) -> events.Ended:
    path = Path(config.run_dir) if config.run_dir else Run.new(f"{config.game}{config.size}").path
    report = _Audience(listeners)
    run = RunWriter(path, report.note)
    changed = changes(path, config)
    stages = Schedule(config).stages()
    device = choose_device(config.device)
    for stage in stages:
        check_memory(stage, size_run(stage, device))
    check_networks(stages)
    sizing = size_run(config, device)
    state = TrainingState(config, sizing)
    is_new = not Run(path).checkpoints() and not (path / BOT).exists()
    fork = Fork.read(config.fork) if config.fork and is_new else None
    if fork:
        state.restore_learner(fork.checkpoint, fork.source)
    elif config.init and is_new:
        state.inherit(BotFile.read(locate_bot(config.init, config.game)))
    state.boards.books = load_openings(stages, report.note)
    if isinstance(state.replay, Dataset):
        load_data(config, sizing, state.replay, report.note)
    # A new run's bad input has ended by here, with nothing written.
    with _cluster(config), run.locked(), ExitStack() as logs, report.naming_disk_errors(path):
        if fork:
            _branch(fork, config, run, report)
        if checkpoint := run.newest_checkpoint():
            state.restore(checkpoint, run)
            run.mend_bot(checkpoint)
        if changed.keys() & {"evaluation.baseline", "evaluation.visits"}:
            state.examiner.start_anew()
        run.clear_partial_files()
        for key, (old, new) in changes_in_force(path, config, state.schedule.taken).items():
            report.note(f"Changed {key} from {old} to {new}.")
        for notice in idle_settings(stages, sizing):
            report.note(notice)
        run.log_changes(changed, state.progress.counters)
        if changed or not checkpoint or not state.progress.is_spent:
            run.save_settings(config)
        if checkpoint and state.progress.is_spent:
            ended = events.Ended(path, config, state.progress.counters, is_finished=True)
        else:
            for log in MetricsFile, TensorBoard:
                report.logs.append(logs.enter_context(closing(log(path, state.progress.counters))))
            kind = DataTrainer if config.data else Trainer
            with closing(kind(config, sizing, state, run, report)) as trainer:
                ended = trainer.run()
        report(ended)
        return ended


def _branch(fork: Fork, config: TrainConfig, run: RunWriter, report: "_Audience") -> None:
    """Afterwards the run has a checkpoint, and goes on as any other does."""
    changed = changes_in_force(fork.source, config, fork.checkpoint.state["steps_taken"])
    spent = fork.checkpoint.counters
    if "seed" in changed:
        fork.reseed(config.seed)
    run.clear_partial_files()
    run.save_settings(config)
    fork.copy_to(run.path, report.note, with_replay=not config.data)
    for key, (old, new) in changed.items():
        report.note(f"Changed {key} from {old} to {new}.")
    if (config.budget_spent(spent.seconds, spent.samples) or 0) >= 1:
        report.note(
            f"The budget counts the {spent.seconds / 60:.2f} minutes and {spent.samples:,} samples "
            "before the fork, so it is spent. Name a larger one."
        )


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


def _cluster(config: TrainConfig) -> AbstractContextManager[None]:
    if config.cluster.kind == "local":
        return nullcontext()
    from .selfplay.cluster.connection import connected

    return connected(config.cluster.address, config.threads or usable_cores())
