"""Compiled kernels on disk. They are used again only if all that went into them is the same.

numba's own cache looks at a function's file alone, though callees and constants from other files
are compiled in. It also fails for good on a file that was cut short.
"""

import hashlib
import inspect
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

_LIBRARIES = {"numba", "numpy", *sys.stdlib_module_names}
_PLAIN = int, float, complex, str, bytes, Enum, np.generic, np.dtype, numba.types.Type

_fingerprints: dict[str, str] = {}
_config_lock = threading.RLock()


def cache_on_disk(compiled: Any, function: FunctionType, variant: str = "") -> None:
    """Give a dispatcher or a C function its cache, unless no folder is writable."""
    with suppress(RuntimeError, OSError):
        compiled._cache = _Cache(function, variant)


def kernel_digest(function: FunctionType) -> str:
    """It changes with anything that numba would compile into the function."""
    ingredients = repr([_fingerprint(function), *_ingredients(function, (), set())])
    return hashlib.sha256(ingredients.encode()).hexdigest()


class _Cache(FunctionCache):
    def __init__(self, function: FunctionType, variant: str) -> None:
        self._function, self._sources = function, _fingerprint(function)
        with _cache_folder(self._sources + variant):
            super().__init__(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            self.disable()
            with suppress(OSError):
                self.flush()
                self.enable()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # A full disk costs only the time to compile again.
            super().save_overload(signature, result)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        """Asked for when the function is compiled, which is when numba reads its globals."""
        ingredients = repr([*_ingredients(self._function, (), set())]).encode()
        digest = hashlib.sha256(ingredients).hexdigest()
        return *super()._index_key(signature, codegen), self._sources, digest


def _ingredients(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    """What numba makes of a value in code that uses `names`, alike in every process."""
    parts: list[Any] = []
    match value := getattr(value, "py_func", value):
        case FunctionType() if value not in seen and not _is_library(value.__module__):
            seen.add(value)
            names = tuple(_names(value.__code__))
            parts = [value.__code__, value.__defaults__]
            parts += (cell.cell_contents for cell in value.__closure__ or ())
            parts += (value.__globals__.get(name) for name in names)
        case ModuleType() if (value, names) not in seen and not _is_library(value.__name__):
            seen.add((value, names))
            parts = [vars(value).get(name) for name in names]
        case CodeType():
            yield value.co_code, value.co_names
            parts = [*value.co_consts]
        case tuple():
            yield len(value), getattr(value, "_fields", None)
            parts = [*value]
        case np.ndarray():
            yield value.dtype, value.shape, value.tobytes()
        case type():
            yield value.__name__, getattr(value, "_fields", None)
            parts = [*value] if issubclass(value, Enum) else []
        case _:
            yield value if isinstance(value, _PLAIN) else getattr(value, "__name__", None)
    for part in parts:
        yield from _ingredients(part, names, seen)


def _names(code: CodeType) -> Iterator[str]:
    """Of globals and attributes alike, in inner functions too."""
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def _fingerprint(function: FunctionType) -> str:
    """A hash of a function's file, and of the kernel files that it imports, with their types."""
    name = function.__module__
    if name not in _fingerprints:
        imported = {
            value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            for value in function.__globals__.values()
        }
        digest = hashlib.sha256(Path(__file__).with_name("decorators.py").read_bytes())
        digest.update(Path(inspect.getfile(function)).read_bytes())
        for other in sorted(imported & _fingerprints.keys()):
            digest.update(_fingerprints[other].encode())
        _fingerprints[name] = digest.hexdigest()[:16]
    return _fingerprints[name]


@contextmanager
def _cache_folder(name: str) -> Iterator[None]:
    with _config_lock:
        chosen = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(Path(chosen or user_cache_path("gonnect")) / "kernels" / name)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = chosen
