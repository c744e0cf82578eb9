"""The install of docs/module.md, in a process that can import only what that would hold."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
WANTED = (ROOT / "requirements-play.txt").read_text().splitlines()[1:]
COMMANDS = """
import gonnect.play.web.server
from gonnect.cli import main
assert len(board.moves) == 1
assert main(["gtp", "builtin@2", "--size", "9"]) == 0
assert main(["match", "builtin@2", "random", "--games", "2", "--size", "9"]) == 0
assert main(["train"]) == 1
"""


def installed_with(lines):
    for wanted in map(Requirement, lines):
        if not wanted.marker or wanted.marker.evaluate({"extra": ""}):
            yield canonicalize_name(wanted.name)
            yield from installed_with(requires(wanted.name) or [])


def test_it_asks_for_the_versions_that_the_package_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(WANTED) < set(project["dependencies"])


def test_it_plays_and_says_what_training_lacks(tmp_path):
    present = {"gonnect-zero", *installed_with(WANTED)}
    owners = packages_distributions().items()
    absent = [m for m, names in owners if present.isdisjoint(map(canonicalize_name, names))]
    assert "torch" in absent
    page = (ROOT / "docs/module.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.S)[1]
    script = f"import sys; sys.modules |= dict.fromkeys({absent})\n{example}{COMMANDS}"
    done = subprocess.run(
        [sys.executable, "-c", script],
        input="genmove b\n",
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert re.match(r"= [A-J]\d", done.stdout) and "is not installed" in done.stderr
