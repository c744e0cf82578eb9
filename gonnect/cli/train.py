"""Train a bot by self-play. Settings are Hydra's overrides: gonnect train size=7 minutes=5"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gonnect.cli.display import announce_compiling, note
from gonnect.cli.train_display import TrainDisplay
from gonnect.files import home_expanded
from gonnect.files.yaml_files import read_yaml
from gonnect.runs import Run
from gonnect.training import load_config, train
from gonnect.training.plan.request import Request
from gonnect.training.settings.overrides import forgiving, key_of
from gonnect.training.settings.resolving import like_a_run, plan_for
from gonnect.training.settings.sweeps import job_folder, jobs_of
from gonnect.training.storage.saved import as_yaml


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("overrides", nargs="*", metavar="KEY=VALUE", help="--cfg job lists the settings")
    add("-m", "--multirun", action="store_true", help="train every combination, as of seed=1,2")
    add("-c", "--cfg", metavar="job", help="print the settings, and train nothing")
    add("--resolve", action="store_true", help=argparse.SUPPRESS)
    add("-cd", "--config-dir", metavar="DIR", help="a folder of your own presets, models and more")
    add("-cp", "--config-path", metavar="RUN", help="with the next, take an old run's settings")
    add("-cn", "--config-name", metavar="config", help="the file in that folder")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("gonnect train", description=__doc__, allow_abbrev=False)
    parser.epilog = "Hydra's other flags and its launchers work too: see --hydra-help."
    add_arguments(parser)
    flags, others = parser.parse_known_intermixed_args(argv)
    primary = Path(flags.config_path or "", flags.config_name or "train").with_suffix(".yaml")
    is_custom = bool(flags.config_path or flags.config_name)
    is_stored = is_custom and primary.is_file() and "format_version" in read_yaml(primary)
    needs_hydra = any(key_of(word).startswith("hydra") for word in flags.overrides)
    if others or needs_hydra or flags.cfg not in (None, "job") or is_custom != is_stored:
        return _hand_over(argv)
    announce_compiling()
    jobs = jobs_of(flags.overrides) if flags.multirun else [flags.overrides]
    swept = {key_of(word) for word in jobs[0] if any(word not in job for job in jobs)}
    sweep = Run.new("sweep").path
    for number, overrides in enumerate(jobs):
        request = load_config(*overrides, config_dir=flags.config_dir)
        request = like_a_run(primary, request) if is_stored else request
        if flags.multirun:
            request = in_sweep(request, overrides, sweep, number, swept)
        if flags.cfg:
            print(as_yaml(plan_for(request)[0].flat()), end="")
        else:
            run_job(request, argv, is_in_sweep=flags.multirun)
    return None


def in_sweep(
    request: Request, overrides: Sequence[str], sweep: Path, number: int, swept: set[str]
) -> Request:
    """With its job's folder, under `run_dir` or else under `sweep`."""
    if not request["resume"]:
        sweep = home_expanded(request["run_dir"] or sweep)
        request = request.naming({"run_dir": str(job_folder(sweep, number, request, swept))})
    note(f"{request['resume'] or request['run_dir']}: {' '.join(overrides)}")
    return request


def run_job(request: Request, argv: list[str], *, is_in_sweep: bool) -> None:
    with TrainDisplay(argv) as display:
        ended = train(request, [display])
    if is_in_sweep and not ended.is_finished:
        raise KeyboardInterrupt  # Or the sweep would go on to its next job.


def _hand_over(argv: list[str]) -> None:
    """Hydra's own entry point reads the command line of its process, so it gets one."""
    command = [sys.executable, "-m", "gonnect.cli.hydra_application", *map(forgiving, argv)]
    with subprocess.Popen(command) as hydra:
        try:
            hydra.wait()
        except KeyboardInterrupt:
            hydra.terminate()  # It saves, and is waited for.
            raise
    if hydra.returncode:
        sys.exit(hydra.returncode)
