"""Build the wheel, unpack it in build/wheel, and run mypy and import-linter there.

Neither can follow the mapping of training/, models/ and configs/ into the package.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TREE = ROOT / "build" / "wheel"


def run(*command: object, cwd: Path = TREE) -> None:
    if subprocess.run(list(map(str, command)), cwd=cwd).returncode:
        sys.exit(1)


def main() -> None:
    for stale in TREE, ROOT / "build" / "lib":
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        pip = (sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps")
        run(*pip, "--no-build-isolation", "--wheel-dir", folder, ".", cwd=ROOT)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(TREE)
    shutil.copytree(ROOT / "scripts", TREE / "scripts")
    settings = ROOT / "pyproject.toml"
    run(Path(sysconfig.get_path("scripts"), "lint-imports"), "--config", settings, "--no-cache")
    # As for Windows, whose standard library is all but a subset of the others'.
    mypy = (sys.executable, "-m", "mypy", "--config-file", settings, "--platform", "win32")
    run(*mypy, "--cache-dir", ROOT / ".mypy_cache", "gonnect", "scripts")


if __name__ == "__main__":
    main()
