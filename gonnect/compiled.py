"""How functions become kernels: compiled by numba, free of the GIL, and cached on disk."""

import hashlib
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""In a kernel, a narrow integer as a full one, so that what it is passed to is compiled once."""

_fingerprints: dict[str, str] = {}
_config_lock = threading.RLock()


def kernel(function: Function) -> Function:
    """Compile a function that makes no arrays. It then needs no reference counting."""
    return _compile(function, numba.njit, nogil=True, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """Compile a small `kernel` into each of its callers."""
    return _compile(function, numba.njit, nogil=True, _nrt=False, forceinline=True)


def template(function: Function) -> Function:
    """Paste a function into the kernels that call it, so that they can pass it a kernel."""
    return numba.njit(inline="always")(function)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that makes arrays."""
    return _compile(function, numba.njit, nogil=True, _nrt=True)


def entry_point(compiled: Any, kind: Any) -> Any:
    """A kernel as a C function of FunctionType `kind`. Its `address` is for `function_at`."""
    allocates = compiled.targetoptions.get("_nrt", True)
    return _compile(compiled.py_func, numba.cfunc, kind.signature, _nrt=allocates)


@intrinsic
def function_at(typing_context: Any, address: Any, kind: Any) -> Any:
    """Inside a kernel, the function of FunctionType `kind` at `address`.

    A function passed from Python as an argument costs microseconds under the GIL on every
    call. Its address costs nothing, and the caller can still be cached.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function = cgutils.create_struct_proxy(kind.instance_type)(context, builder)
        function.c_addr = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        return function._getvalue()

    return kind.instance_type(address, kind), generate


def _compile(function: Any, decorator: Any, *arguments: Any, **options: Any) -> Any:
    with _cache_folder(_fingerprint(function)):
        try:
            return decorator(*arguments, cache=True, error_model="numpy", **options)(function)
        except (RuntimeError, OSError):  # No folder is writable.
            return decorator(*arguments, error_model="numpy", **options)(function)


def _fingerprint(function: Any) -> str:
    """A hash of a function's file, and of every kernel file that the file imports.

    numba's own cache misses a change to a callee in another file, so this names the folder.
    """
    name = function.__module__
    if name not in _fingerprints:
        imported = {
            value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            for value in vars(sys.modules[name]).values()
        }
        digest = hashlib.sha256(Path(__file__).read_bytes())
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
