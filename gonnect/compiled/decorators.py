"""How functions become kernels, and how kernels call one another."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils
from numba.core.ccallback import CFunc
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from gonnect.compiled.cache import cache_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])

wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""In a kernel, a narrow integer as a full one, so that what it is passed to is compiled once."""


def kernel(function: Function) -> Function:
    """Compile a function that makes no arrays. It then needs no reference counting."""
    return _compile(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """Compile a small `kernel` into each of its callers."""
    return _compile(function, _nrt=False, forceinline=True)


def template(function: Function) -> Function:
    """Paste a function into the kernels that call it, so that they can pass it a kernel."""
    return numba.njit(inline="always")(function)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that makes arrays."""
    return _compile(function, _nrt=True)


def entry_point(compiled: Any, kind: Any) -> Any:
    """A kernel as a C function of FunctionType `kind`. Its `address` is for `function_at`."""
    options = {"error_model": "numpy", "_nrt": compiled.targetoptions.get("_nrt", True)}
    signature = kind.signature.args, kind.signature.return_type
    # `numba.cfunc` would compile it before it could be given our cache.
    function = CFunc(compiled.py_func, signature, locals={}, options=options)
    cache_on_disk(function, compiled.py_func)
    function.compile()
    return function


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


class _Kernel(CPUDispatcher):
    """Other kernels call a twin of it, which is quicker to compile.

    The twin has no wrappers for Python and C. And it takes any signed integer as a full one,
    where numba would compile it anew for each width and for each constant.
    """

    twin: CPUDispatcher

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return self.twin.get_call_template(tuple(map(_widened, arguments)), keywords)

    def get_overload(self, signature: Any) -> Any:
        return self.twin.get_overload(signature)


def _widened(kind: Any) -> Any:
    if isinstance(kind, numba.types.Integer) and kind.signed:
        return numba.int64
    return numba.boolean if isinstance(kind, numba.types.Boolean) else kind


def _compile(function: Any, **options: Any) -> Any:
    options |= {"nopython": True, "nogil": True, "error_model": "numpy"}
    if not function.__module__.startswith("gonnect."):  # Others may count on numba's own ways.
        compiled = numba.jit(**options)(function)
    else:
        options["no_cfunc_wrapper"] = True
        compiled = _Kernel(function, targetoptions=options)
        compiled.twin = CPUDispatcher(
            function, targetoptions=options | {"no_cpython_wrapper": True}
        )
        cache_on_disk(compiled.twin, function, "twin")
    cache_on_disk(compiled, function)
    return compiled
