"""Every public name of a release still imports, and takes the arguments that it took.

`released_names.txt` was listed from the releases themselves: lines are added, and none changes.
After a name come its parameters, `*` marking one that is keyword-only, and `=` one with a default.
"""

import inspect
import pkgutil
from pathlib import Path

LINES = Path(__file__).with_name("released_names.txt").read_text().splitlines()


def test_released_names_import_and_their_calls_still_bind():
    for name, *released in map(str.split, LINES):
        target = pkgutil.resolve_name(name)
        if not released:
            continue
        now = dict(inspect.signature(target).parameters)
        now.pop("self", None)
        positional = [word.strip("=") for word in released if not word.startswith("*")]
        assert list(now)[: len(positional)] == positional, name
        assert {word.strip("*=") for word in released} <= now.keys(), name
        required = {
            key
            for key, parameter in now.items()
            if parameter.default is parameter.empty and "VAR" not in parameter.kind.name
        }
        assert required <= {word.strip("*") for word in released}, name
