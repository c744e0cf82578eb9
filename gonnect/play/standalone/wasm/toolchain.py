"""From LLVM IR to a WebAssembly module.

There is no linker. An object file's addresses and calls are already right for itself, so it runs
as it is, given what it imports. `static/engine/kernels.js` gives that.
"""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import NamedTuple

from llvmlite import binding as llvm

from gonnect.errors import BadInput, Failure

_TRIPLE = "wasm32-unknown-unknown"
# A pointer takes 64 bits of room, as numba reckoned when it laid its structures out.
_LAYOUT = "e-m:e-p:32:64-i64:64-i128:128-n32:64-S128"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,-reference-types,-multivalue"

# In place of numba's runtime. An allocation's record has the address of its data, the data's length
# and its count of references, in 32 bits each. The host takes back what has no references left.
_RUNTIME = """
define void @count(ptr %record, i32 %change) {
  %is_none = icmp eq ptr %record, null
  br i1 %is_none, label %done, label %add
add:
  %at = getelementptr i32, ptr %record, i32 2
  %old = load volatile i32, ptr %at
  %new = add i32 %old, %change
  store volatile i32 %new, ptr %at
  br label %done
done:
  ret void
}
define void @NRT_incref(ptr %record) { call void @count(ptr %record, i32 1) ret void }
define void @NRT_decref(ptr %record) { call void @count(ptr %record, i32 -1) ret void }
define ptr @NRT_MemInfo_data_fast(ptr %record) {
  %data = load ptr, ptr %record
  ret ptr %data
}
"""
_PROVIDED = re.compile(
    r"NRT_MemInfo_(alloc_aligned|new_varsize(_dtor)?|varsize_(re)?alloc|varsize_free)"
    r"|numba_attempt_nocopy_reshape|__multi3"
    r"|(exp|expm1|exp2|log|log1p|log2|log10|pow|fmod|hypot|a?(sin|cos|tan)h?|atan2)f?"
    r"|(sqrt|floor|ceil|trunc)f?"  # Older releases of numba make calls of these too.
)
_ADDRESS_IN_PYTHON = "numba.dynamic.globals"
_IMPORT_SECTION = 2
_FUNCTION, _TABLE, _MEMORY, _GLOBAL = range(4)


class Function(NamedTuple):
    symbol: str
    source: str
    """The IR of a module that defines it, and all that it calls."""


def compile_module(exports: Mapping[str, Function], more_features: str = "") -> bytes:
    """A module with these functions. `BadInput` names anything they need that a page lacks."""
    machine = _machine(_FEATURES + more_features)
    module = _parse(_RUNTIME)
    for name, function in exports.items():
        module.link_in(_parse(_exported(function, name)))
    kept = (*(function.symbol for function in exports.values()), _ADDRESS_IN_PYTHON, "llvm.")
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith(kept):
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    if any(value.name.startswith(_ADDRESS_IN_PYTHON) for value in module.global_variables):
        raise BadInput("a kernel reads Python's memory, such as a global array of over 1 MB")
    code = machine.emit_object(module)
    if lacking := [name for name in _imported_functions(code) if not _PROVIDED.fullmatch(name)]:
        raise BadInput(
            f"a kernel calls {lacking[0]}, which a browser lacks; "
            "keep to arithmetic, arrays and lists, with no printing, dicts or np.random"
        )
    return code


def _machine(features: str) -> llvm.TargetMachine:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        target = llvm.Target.from_triple(_TRIPLE)
    except RuntimeError:
        raise Failure("this llvmlite was built without WebAssembly; install PyPI's") from None
    return target.create_target_machine(features=features, codemodel="default")


def _parse(source: str) -> llvm.ModuleRef:
    module = llvm.parse_assembly(source)
    module.triple, module.data_layout = _TRIPLE, _LAYOUT
    return module


def _exported(function: Function, name: str) -> str:
    """Its source, marked for export. Where it would report an exception to Python, it traps."""

    def marked(found: re.Match[str]) -> str:
        body = re.sub(r"@numba_gil_ensure\(.*", "@llvm.trap()", found["body"])
        return f'{found["head"]} "wasm-export-name"="{name}" {{{body}'

    head = rf'^(?P<head>define [^@\n]*@"?{re.escape(function.symbol)}"?\([^\n]*?)\s*\{{$'
    source = re.sub(head + r"(?P<body>.*?^\}$)", marked, function.source, flags=re.M | re.S)
    return source if "declare void @llvm.trap" in source else f"{source}\ndeclare void @llvm.trap()"


def _imported_functions(code: bytes) -> Iterator[str]:
    """Read from the finished module, since code generation adds calls of its own."""
    stream = BytesIO(code[8:])

    def number() -> int:
        """In LEB128."""
        (byte,) = stream.read(1)
        return byte if byte < 0x80 else byte - 0x80 + (number() << 7)

    while number() != _IMPORT_SECTION:
        stream.read(number())
    number()  # The section's length.
    for _ in range(number()):
        _module, name = (stream.read(number()).decode() for _ in range(2))
        kind = number()
        if kind == _FUNCTION:
            yield name
        # Its type follows, in so many numbers.
        for _ in range({_FUNCTION: 1, _TABLE: 3, _MEMORY: 2, _GLOBAL: 2}[kind]):
            number()
