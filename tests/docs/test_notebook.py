"""The notebook's cells, run in this process: a kernel of their own would load everything again."""

import ast
import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from tiny import TINY

import gonnect

NOTEBOOK = Path(__file__).parents[2] / "docs" / "first-bot.ipynb"
SCALED_DOWN = {
    "SETTINGS": [*TINY, "samples=64", "checkpoint.max_seconds=600"],
    "RATING": "--precision 1000 --baseline random --results results.jsonl",
    "VISITS": 2,
    "GAMES": 2,
}


def test_the_notebook_trains_rates_and_exports_a_bot_and_draws_boards(cli, tmp_path, monkeypatch):
    pytest.importorskip("IPython", reason="the dev extra is not installed")
    from IPython.core.formatters import DisplayFormatter
    from IPython.core.inputtransformer2 import TransformerManager

    def system(line):
        _, *words = shlex.split(line.format(**names).replace("\\", "/"))
        assert (words[:2], cli(*words[2:])[0]) == (["-m", "gonnect"], 0)

    monkeypatch.chdir(tmp_path)
    names, shown = {"get_ipython": lambda: SimpleNamespace(system=system)}, []
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        tree = ast.parse(TransformerManager().transform_cell("".join(cell["source"])))
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(ast.unparse(tree), names)
        shown += DisplayFormatter().format(last and eval(ast.unparse(last), names))[0]
        if "parameters" in cell["metadata"].get("tags", []):
            assert SCALED_DOWN.keys() <= names.keys()
            names |= SCALED_DOWN
    assert (shown.count("image/svg+xml"), shown.count("image/png")) == (3, 1)
    exported, best = map(gonnect.load_player, ("bot.onnx", "runs/first:best"))
    assert exported.file.checksum == best.file.checksum
