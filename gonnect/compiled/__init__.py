"""Kernels: functions that numba compiles, free of the GIL, and cached on disk."""

from gonnect.compiled.decorators import (
    allocating_kernel,
    entry_point,
    function_at,
    inline_kernel,
    kernel,
    template,
    wide,
)
from gonnect.compiled.helpers import compile_helpers

__all__ = [
    "allocating_kernel",
    "compile_helpers",
    "entry_point",
    "function_at",
    "inline_kernel",
    "kernel",
    "template",
    "wide",
]
