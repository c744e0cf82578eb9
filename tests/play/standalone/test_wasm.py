"""What a plug-in's kernels may do in a page, and what becomes of those that do more."""

import math

import numba
import numpy as np
import pytest
from numba import types

from gonnect import BadInput
from gonnect.games import load_game
from gonnect.play.standalone.bundle import bundle
from gonnect.play.standalone.wasm import modules
from gonnect.play.standalone.wasm.exports import INT, Exports
from gonnect.play.standalone.wasm.toolchain import compile_module

LARGE = np.arange(200_000)


def with_a_list(count):
    waiting = [1]
    for number in range(count):
        waiting.append(number * waiting[-1] % 1009)
    return waiting[count // 2] + waiting.pop() + math.tanh(count / 999) + math.log(count) ** 1.5


def failing(count):
    if count:
        raise ValueError("no")
    return 7


def printing(count):
    print(count)
    return 0


def with_a_large_table(count):
    return LARGE[count]


def exports_of(functions):
    exports = Exports()
    for function in functions:
        exports.add(function.__name__, types.float64(INT))(function)
    return exports


@pytest.fixture(scope="module")
def exports():
    return exports_of([with_a_list, failing, printing, with_a_large_table])


def test_lists_and_mathematics_run_and_an_exception_ends_only_its_call(browser, exports):
    script = bundle("engine/kernels.js")
    code = compile_module({name: exports[name] for name in ("with_a_list", "failing")})
    calls = """
        const kernels = await modules["engine/kernels.js"].Kernels.start(new Uint8Array(code));
        const failure = await (async () => kernels.call("failing", 1))().catch(String);
        return [failure, kernels.call("failing", 0), kernels.call("with_a_list", 50000)];"""
    found = browser.new_page().evaluate(f"async code => {{ {script} {calls} }}", list(code))
    assert "“failing” failed" in found[0] and found[1:] == [7, pytest.approx(with_a_list(50_000))]


@pytest.mark.parametrize(
    ("name", "cause"), [("printing", "which a browser lacks"), ("with_a_large_table", "over 1 MB")]
)
def test_a_kernel_that_needs_python_is_refused(exports, name, cause):
    with pytest.raises(BadInput, match=cause):
        compile_module({name: exports[name]})


def test_a_module_is_compiled_again_only_if_it_is_damaged_or_its_rules_change(
    exports, monkeypatch, tmp_path
):
    game, announced = load_game("clumps"), []
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(modules, "_in_fresh_process", lambda *job: {"f": exports["failing"]})

    def compilations():
        assert modules.rules_module(game, announced.append).startswith(b"\0asm")
        return len(announced)

    assert (compilations(), compilations()) == (1, 1)
    (path,) = (tmp_path / "wasm").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert (compilations(), compilations()) == (2, 2)
    monkeypatch.setattr("clumps_game.ON", 1)
    assert compilations() == 3
