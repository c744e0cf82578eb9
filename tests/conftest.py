import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gonnect.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure():
    """Under nohup, the commands that the tests start would ignore the hang-ups sent to them."""
    if os.name != "nt":
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """One worker compiles the kit's games while the others compile Gonnect and the search."""
    items.sort(key=lambda item: "tests/games/" not in item.nodeid or "gonnect" in item.nodeid)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("there is no CUDA GPU")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data is not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def missing_tool():
    """Call it with a reason where a browser or Node is absent. In CI that is a failure."""
    return pytest.fail if os.environ.get("GONNECT_REQUIRE_TOOLS") else pytest.skip


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and returns its exit status, stdout and stderr."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    from tiny import tiny_config

    from gonnect.training import train

    path = tmp_path_factory.mktemp("finished") / "run"
    train(tiny_config(path))
    return path


@pytest.fixture
def run(finished_run, tmp_path):
    """A short run of the test's own, which has been moved from where it was trained."""
    return shutil.copytree(finished_run, tmp_path / "run")
