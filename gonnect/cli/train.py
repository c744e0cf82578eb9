"""`gonnect train`: a Hydra application."""

import re
import sys
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from gonnect.cli.display import announce_compiling
from gonnect.cli.train_display import TrainDisplay
from gonnect.errors import BadInput, Failure
from gonnect.patching import environment, patched
from gonnect.training import settings, train


def main(argv: list[str]) -> None:
    announce_compiling()
    settings.register(argv)
    if re.search(r"(^| )(--cfg[ =]|-c )job\b", " ".join(argv)):
        argv = [*argv, "--resolve"]  # Some defaults depend on the game or the device.
    application = hydra.main(f"pkg://{settings.CONFIG_MODULE}", settings.CONFIG_NAME, "1.3")(_job)
    # Hydra reads sys.argv, and without this variable it prints errors itself and exits with 1.
    with (
        patched(sys, "argv", ["gonnect train", *map(settings.forgiving, argv)]),
        environment(HYDRA_FULL_ERROR="1"),
        settings.reading_configs(),
    ):
        try:
            application()
        except _Abort as abort:
            raise abort.args[0] from None


class _Abort(BaseException):
    """Carries an error of ours past Hydra, which would print a message of its own first."""


def _job(composed: DictConfig) -> None:
    try:
        _train(composed)
    except (BadInput, Failure) as error:
        if HydraConfig.get().mode == RunMode.MULTIRUN:  # Hydra says which job failed.
            raise
        raise _Abort(error) from None


def _train(composed: DictConfig) -> None:
    job = HydraConfig.get()
    overrides = list(job.overrides.task)
    settings.register(overrides)  # A launcher may run this in a new process.
    if job.mode == RunMode.MULTIRUN:
        composed.run_dir = str(Path(job.sweep.dir) / job.sweep.subdir)
    config = settings.resolve(composed, overrides)
    with TrainDisplay(config, sys.argv) as display:
        ended = train(config, [display])
    if job.mode == RunMode.MULTIRUN and not ended.is_finished:
        raise KeyboardInterrupt  # Or the sweep would go on to its next job.
