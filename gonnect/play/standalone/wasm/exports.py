"""The functions that a module of numba's kernels offers to JavaScript."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types

from gonnect.play.standalone.wasm.toolchain import Function

INT = types.int32  # A wider one would be a BigInt there.


def pointer(item: str) -> Any:
    return types.CPointer(getattr(types, item))


class Exports(dict[str, Function]):
    """Each under its name in JavaScript."""

    def add(self, name: str, signature: Any) -> Callable[[Callable[..., Any]], None]:
        def compile_and_add(function: Callable[..., Any]) -> None:
            compiled = numba.cfunc(signature, error_model="numpy")(function)
            self[name] = Function(compiled.native_name, compiled.inspect_llvm())

        return compile_and_add
