"""Letting the kernels of a user call that user's plain functions."""

import hashlib
from types import FunctionType
from typing import Any

from numba.extending import register_jitable

from gonnect.compiled.cache import _ingredients, _is_library, _names

_seen: set[FunctionType] = set()


def logic_digest(function: FunctionType) -> str:
    """Of its code and all that the code reads, but not of the rest of its file."""
    return hashlib.sha256(repr([*_ingredients(function, (), set())]).encode()).hexdigest()[:16]


def compile_helpers(function: Any) -> None:
    """Make it, and the plain functions that it calls, callable in kernels, with indices checked."""
    plain = getattr(function, "py_func", function)
    if not isinstance(plain, FunctionType) or plain in _seen:
        return
    if _is_library(plain.__module__) or plain.__module__.startswith("gonnect."):
        return
    _seen.add(plain)
    register_jitable(boundscheck=True)(plain)
    for name in _names(plain.__code__):
        compile_helpers(plain.__globals__.get(name))
