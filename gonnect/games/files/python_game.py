"""A game in Python from outside the package, with each mistake in it as one line."""

import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from gonnect.compiled import compile_helpers
from gonnect.errors import BadInput
from gonnect.games import registry
from gonnect.games.contract import Game
from gonnect.games.files.design import GAME_NAME
from gonnect.games.trial import course

_NEEDED = "sizes", "standard_size", "endings", "wording", "kernels"


def read_game(path: Path, source: bytes) -> type[Game]:
    return tried_out(_defined_in(path, source))


def _unpickled(path: Path, source: bytes, size: int) -> Game:
    """The sender has tried it out, and a trial would compile it once more."""
    kind = _defined_in(path, source)
    for function in kind.kernels:
        compile_helpers(function)
    return registry.load_game(registry.register(kind), size)


@cache
def _defined_in(path: Path, source: bytes) -> type[Game]:
    """Run the file, which defines one game, or several that end with the one that is meant."""
    # Compiled kernels are cached under their module's name.
    name = f"gonnect_game_{hashlib.sha256(source).hexdigest()[:16]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    with explained(str(path)):
        exec(compile(source, path, "exec"), vars(module))
    classes = (value for value in vars(module).values() if isinstance(value, type))
    kinds = [kind for kind in classes if issubclass(kind, Game) and kind.__module__ == name]
    if not kinds:
        raise BadInput(f"{path} defines no game: it needs a subclass of one such as PlacementGame")
    kind = kinds[-1]
    if not re.fullmatch(GAME_NAME, own := str(getattr(kind, "name", ""))) or registry.is_ours(own):
        raise BadInput(f"{path}: give the game a `name` of its own, in lower case, such as my-game")
    kind.__reduce__ = lambda game: (_unpickled, (path, source, game.size))  # type: ignore[method-assign,assignment]
    return kind


@cache
def tried_out(kind: type[Game]) -> type[Game]:
    """After it has played random games on its smallest board and its standard one."""
    with explained(file := inspect.getfile(kind)):
        if missing := [name for name in _NEEDED if not hasattr(kind, name)]:
            raise BadInput(f"{file}: {kind.__name__} needs `{missing[0]}`")
        if kind.standard_size not in kind.sizes:
            raise BadInput(f"{file}: the `standard_size` must be one of the `sizes`")
        for function in kind.kernels:
            if not hasattr(function, "py_func"):
                raise BadInput(
                    f"{file}: put @kernel above {function.__name__}, as it is in `kernels`"
                )
            compile_helpers(function)
        for size in sorted({kind.sizes[0], kind.standard_size}):
            course(kind(size))
    return kind


@contextmanager
def explained(file: str) -> Iterator[None]:
    """Whatever the code of this file raises inside becomes `BadInput` that names its line."""
    try:
        yield
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines: list[Any] = [frame.lineno for frame in frames if frame.filename == file]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            lines, cause = [error.lineno], error.msg
        elif type(error).__module__.startswith("numba"):
            lines, cause = _from_numba(str(error), Path(file))
        where = f"{file}, line {lines[-1]}" if lines else file
        raise BadInput(f"{where}: {' '.join(cause.split())[:300]}") from None


def _from_numba(report: str, file: Path) -> tuple[list[str], str]:
    """Its report nests those of the functions that were called, with the innermost first."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    causes = re.findall(
        r"Failed in nopython mode.*\n\s*(?!Failed in|No implementation)(\S.*)", report
    )
    causes = causes or re.findall(r"No implementation.*\s+>>> (.*)", report)[-1:]
    cause = causes[0] if causes else report.strip().partition("\n")[0]
    lines = re.findall(rf'{re.escape(file.name)}(?:", line | \()(\d+)', report)
    if unknown := re.search(r"name '(\w+)' is not defined", cause):
        source = enumerate(file.read_text("utf-8", "replace").splitlines(), 1)
        return [str(n) for n, line in source if re.search(rf"\b{unknown[1]}\b", line)][:1], cause
    advice = "rules may use loops, numbers, tuples, lists and NumPy arrays, but no generators"
    return lines[:1], f"this cannot be compiled ({cause[:200]}); {advice}"
