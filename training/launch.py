"""From settings to a running loop: the run's folder, its lock, its cluster and its listeners."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from typing import Any

from gonnect.errors import Failure
from gonnect.hardware import usable_cores
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import checkpoints, locate_bot

from . import events
from .config import TrainConfig
from .events import Listener
from .network.devices import choose_device
from .reporting.logs import MetricsFile, TensorBoard
from .settings import as_config, changed_settings
from .sizing import check_memory, size_run
from .state import TrainingState
from .storage.run import Run, new_run_path
from .trainer import Trainer


def train(
    config: TrainConfig | Mapping[str, Any], listeners: Sequence[Listener] = ()
) -> events.Ended:
    """Train until the budget is spent or a signal comes. An existing `run_dir` is resumed.

    `config` is a `TrainConfig`, or a mapping of the settings that differ from the defaults.
    """
    config = as_config(config)
    path = Path(config.run_dir) if config.run_dir else new_run_path(f"{config.game}{config.size}")
    everyone = list(listeners)

    def report(event: events.Event) -> None:
        for listener in everyone:
            listener(event)

    run = Run(path, lambda text: report(events.Noted(text)))
    changes = changed_settings(path, config)
    sizing = size_run(config, choose_device(config.device))
    check_memory(config, sizing)
    state = TrainingState(config, sizing)
    if config.init and not checkpoints(path):
        state.inherit(BotFile.read(locate_bot(config.init)))
    # Bad input has ended by here, with nothing written.
    with _cluster(config), run.locked(), ExitStack() as logs:
        try:
            run.clear_partial_files()
            if checkpoint := run.newest_checkpoint():
                state.restore(checkpoint, run)
            for change in changes:
                report(events.Noted(change))
            run.save_settings(config)
            if checkpoint and state.progress.is_spent:
                ended = events.Ended(path, config, state.progress.counters, is_finished=True)
            else:
                everyone += [
                    logs.enter_context(closing(log(path, state.progress.counters)))
                    for log in (MetricsFile, TensorBoard)
                ]
                with closing(Trainer(config, sizing, state, run, report)) as trainer:
                    ended = trainer.run()
        except OSError as error:
            raise Failure(
                f"cannot write to {path}: {error.strerror or error}. "
                "Once that is put right, the run resumes from its last checkpoint"
            ) from error
        report(ended)
        return ended


def _cluster(config: TrainConfig) -> AbstractContextManager[None]:
    if config.cluster.kind == "local":
        return nullcontext()
    from .selfplay.cluster.connection import connected

    return connected(config.cluster.address, config.threads or usable_cores())
