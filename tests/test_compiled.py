import importlib
import sys

import numba
import pytest
from numba import types

from gonnect.compiled import entry_point

CALLER = """
import constants
from callee import number
from constants import BONUS
from gonnect.compiled import kernel

@kernel
def total():
    return number() + BONUS + constants.TABLE[1] + LATE

LATE = constants.LATE
"""
SOURCES = {
    "caller": CALLER,
    "callee": "from gonnect.compiled import kernel\nfrom constants import STEP\n"
    "@kernel\ndef number():\n    return 1 + STEP\n",
    "constants": "import numpy\nBONUS = 10\nSTEP = 100\nTABLE = numpy.array([0, 1000])\nLATE = 0\n",
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports the sources afresh. Gives the kernel's answer, and whether the cache had it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    for name, text in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(text)

    def started():
        monkeypatch.setattr("gonnect.compiled.cache._fingerprints", {})
        total = importlib.import_module("caller").total
        function = entry_point(total, types.FunctionType(types.int64()))
        for name in SOURCES:
            del sys.modules[name]
        return function.ctypes(), bool(function.cache_hits)

    return started


@pytest.mark.parametrize(
    ("file", "old", "new", "total"),
    [
        ("callee", "1 + STEP", "2 + STEP", 1112),
        ("constants", "BONUS = 10", "BONUS = 20", 1121),
        ("constants", "STEP = 100", "STEP = 200", 1211),
        ("constants", "1000", "2000", 2111),
        ("constants", "LATE = 0", "LATE = 5", 1116),
    ],
)
def test_the_cache_notices_a_change_in_another_file(start, tmp_path, file, old, new, total):
    assert [start(), start()] == [(1111, False), (1111, True)]
    (tmp_path / f"{file}.py").write_text(SOURCES[file].replace(old, new))
    assert start() == (total, False)


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_file_that_was_cut_short_is_compiled_again(start, tmp_path, pattern, share):
    start()
    for path in (tmp_path / "cache").rglob(pattern):
        path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert [start(), start()] == [(1111, False), (1111, True)]
