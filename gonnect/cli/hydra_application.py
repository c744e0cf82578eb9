"""`gonnect train` under Hydra's own entry point, for its launchers, sweepers and other flags."""

import os
import sys
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from gonnect.cli import reporting_errors
from gonnect.cli.train import in_sweep, run_job
from gonnect.training.settings import composing
from gonnect.training.settings.overrides import key_of


@hydra.main(f"pkg://{composing.CONFIG_MODULE}", composing.CONFIG_NAME, "1.3")
def application(composed: DictConfig) -> None:
    job = HydraConfig.get()
    overrides, is_sweep = list(job.overrides.task), job.mode == RunMode.MULTIRUN
    composing.register(overrides)  # A launcher may run this in a new process.
    request = composing.request_of(composed, overrides)
    if is_sweep:
        swept = {key_of(word) for word in sys.argv if "," in word or "(" in word}
        request = in_sweep(request, overrides, Path(job.sweep.dir), job.job.num, swept)
    run_job(request, sys.argv[1:], is_in_sweep=is_sweep)


def _main() -> None:
    composing.register(sys.argv[1:])
    with composing.one_line_errors():
        application()


if __name__ == "__main__":
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Or Hydra prints errors itself, and exits with 1.
    sys.exit(reporting_errors(_main))
