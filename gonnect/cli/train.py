"""`gonnect train`: a Hydra application."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import hydra
import yaml
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from gonnect.cli.display import announce_compiling, note
from gonnect.cli.train_display import TrainDisplay
from gonnect.errors import BadInput, Failure
from gonnect.files.yaml_files import read_yaml
from gonnect.system.patching import environment, patched
from gonnect.training import TrainConfig, train
from gonnect.training.settings import composing
from gonnect.training.settings.overrides import forgiving, key_of
from gonnect.training.settings.resolving import settled, stored_config
from gonnect.training.settings.sweeps import job_folder


def main(argv: list[str]) -> None:
    announce_compiling()
    composing.register(argv)
    job, argv = _job_for(argv)
    source = f"pkg://{composing.CONFIG_MODULE}", composing.CONFIG_NAME

    @hydra.main(*source, "1.3")
    def application(composed: DictConfig) -> None:
        try:
            job.run(composed)
        except (BadInput, Failure) as error:
            if HydraConfig.get().mode == RunMode.MULTIRUN:  # Hydra says which job failed.
                raise
            raise _Abort(error) from None

    # Hydra reads sys.argv, and without this variable it prints errors itself and exits with 1.
    with (
        patched(sys, "argv", ["gonnect train", *map(forgiving, argv)]),
        environment(HYDRA_FULL_ERROR="1"),
        composing.reading_configs(),
    ):
        try:
            application()
        except _Abort as abort:
            raise abort.args[0] from None


class _Abort(BaseException):
    """Carries an error of ours past Hydra, which would print a message of its own first."""


@dataclass
class _Job:
    swept: list[str]
    template: TrainConfig | None = None
    only_shows: bool = False

    def run(self, composed: DictConfig) -> None:
        job = HydraConfig.get()
        overrides, is_sweep = list(job.overrides.task), job.mode == RunMode.MULTIRUN
        composing.register(overrides)  # A launcher may run this in a new process.
        asked = composing.asked_for(composed, overrides)
        if is_sweep:
            asked.run_dir = str(job_folder(Path(job.sweep.dir), job.job.num, asked, self.swept))
            note(f"{asked.run_dir}: {' '.join(overrides)}")
        config = settled(asked, self.template)
        if self.only_shows:
            print(yaml.safe_dump(asdict(config), sort_keys=False), end="")
            return
        with TrainDisplay(config, sys.argv) as display:
            ended = train(config, [display])
        if is_sweep and not ended.is_finished:
            raise KeyboardInterrupt  # Or the sweep would go on to its next job.


def _job_for(argv: list[str]) -> tuple[_Job, list[str]]:
    """Take over two uses of Hydra's flags, which know of no plan and no stored run."""
    job = _Job([key_of(word) for word in argv if "," in word or "(" in word])
    flags, rest = _split(argv, "--cfg -c", "--package -p")
    if flags["cfg"] == "job" and flags["package"]:
        argv = [*argv, "--resolve"]
    elif flags["cfg"] == "job":
        job.only_shows, argv = True, [word for word in rest if word != "--resolve"]
    flags, rest = _split(argv, "--config-path -cp", "--config-name -cn")
    path = Path(flags["config-path"], flags["config-name"] or "train").with_suffix(".yaml")
    if flags["config-path"] and path.is_file() and "format_version" in (saved := read_yaml(path)):
        job.template, argv = stored_config(saved, path), rest
    return job, argv


def _split(argv: list[str], *flags: str) -> tuple[dict[str, str], list[str]]:
    """The values of some flags, each given as `--long -short`, and the other arguments."""
    names = {spelling: flag.split()[0][2:] for flag in flags for spelling in flag.split()}
    found, rest, words = dict.fromkeys(names.values(), ""), [], iter(argv)
    for word in words:
        flag, _, value = word.partition("=")
        if flag in names:
            found[names[flag]] = value or next(words, "")
        else:
            rest.append(word)
    return found, rest
