"""What a plug-in's kernels may do in a page, and what becomes of those that do more."""

import numba
import pytest
from odd_kernels import exports_of, with_a_list

from gonnect import BadInput
from gonnect.games import load_game
from gonnect.play.standalone.bundle import bundle
from gonnect.play.standalone.wasm import modules
from gonnect.play.standalone.wasm.toolchain import compile_module


@pytest.fixture(scope="module")
def exports():
    names = "with_a_list", "with_many_arrays", "failing", "printing", "with_a_large_table"
    return modules._in_fresh_process(exports_of, names)


def test_lists_arrays_and_mathematics_run_and_an_exception_ends_only_its_call(browser, exports):
    script = bundle("engine/kernels.js")
    code = compile_module(
        {name: exports[name] for name in ("with_a_list", "with_many_arrays", "failing")}
    )
    calls = """
        const kernels = await modules["engine/kernels.js"].Kernels.start(new Uint8Array(code));
        const failure = await (async () => kernels.call("failing", 1))().catch(String);
        const long = ["with_a_list", "with_many_arrays"].map((name) => kernels.call(name, 50000));
        return [failure, kernels.call("failing", 0), ...long];"""
    found = browser.new_page().evaluate(f"async code => {{ {script} {calls} }}", list(code))
    assert "“failing” failed" in found[0]
    assert found[1:] == [7, pytest.approx(with_a_list(50_000)), sum(range(50_000))]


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
