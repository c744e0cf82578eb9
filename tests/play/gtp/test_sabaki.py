import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from players.stand_ins import board_after

CLIENT = Path(__file__).with_name("sabaki")


@pytest.fixture(scope="module")
def seen(missing_tool):
    node = shutil.which("node")
    if not node:
        missing_tool("Node is not installed")
    if not (CLIENT / "node_modules" / "@sabaki" / "gtp").is_dir():
        missing_tool("run: npm install --no-package-lock --prefix tests/play/gtp/sabaki")
    engine = [sys.executable, "-m", "gonnect", "gtp", "builtin@16", "--seed", "1"]
    done = subprocess.run([node, CLIENT / "session.js", *engine], capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def test_sabakis_client_plays_a_whole_game_and_steps_back(seen):
    board = board_after(" ".join(seen["moves"]), 5)
    assert board.is_over
    assert seen["score"] == {"black": "B+1", "white": "W+1", None: "0"}[board.winner]
    board.undo()
    board.undo()
    assert seen["boardTwoMovesBack"] == str(board).strip()


def test_sabakis_client_reads_an_analysis_that_deepens(seen):
    visits = [sum(map(int, re.findall(r"visits (\d+)", line))) for line in seen["reports"]]
    assert len(visits) >= 3
    assert visits == sorted(visits)
    assert visits[0] < visits[-1]


def test_the_engine_is_silent_on_stderr(seen):
    assert (seen["name"], seen["stderr"]) == ("Gonnect Zero", [])
