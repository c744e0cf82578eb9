import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from players.stand_ins import after, board_after, random_game

from gonnect import Board
from gonnect.games.batch import observations
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import locate_bot

DOCS = Path(__file__).parents[2] / "docs"
TEXT = (DOCS / "bot-file.md").read_text(encoding="utf-8")
VECTORS = json.loads((DOCS / "test-vectors.json").read_text(encoding="utf-8"))
NAMES = Board().game.plane_names("tolls")
BOARDS = [board_after(" ".join(p["moves"]), p["size"]) for p in VECTORS["positions"]]


def planes_of(board):
    return observations(board.game, board.state()[None], len(NAMES))[0]


def test_the_vectors_are_the_builtin_bots():
    checksum = BotFile.read(locate_bot("builtin")).checksum
    assert VECTORS["checksum"] == checksum, "run scripts/manual/test_vectors.py"


def test_the_vectors_hold_the_planes_of_their_positions():
    for board, position in zip(BOARDS, VECTORS["positions"], strict=True):
        planes = planes_of(board)[: len(VECTORS["plane_names"])]
        assert planes.reshape(len(planes), -1).tolist() == position["planes"]


def test_the_example_runs_without_our_package_and_prints_legal_moves(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)
    shutil.copy(locate_bot("builtin"), tmp_path / "bot.onnx")
    shutil.copy(DOCS / "test-vectors.json", tmp_path)
    program = f"import sys; sys.modules.update(gonnect=None, onnx=None)\n{example}"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    for board, move in zip(BOARDS, done.stdout.decode().split(), strict=True):
        assert move in board.legal_moves()


def test_the_page_lists_every_output_and_all_metadata():
    model = BotFile.read(locate_bot("builtin")).model
    names = [entry.key for entry in model.metadata_props] + [o.name for o in model.graph.output]
    assert [name for name in names if f"| `{name}` |" not in TEXT] == []
    assert {(o.domain, o.version) for o in model.opset_import} == {("", 18)}


def costs_to(edge, cost):
    distance = np.full(np.add(cost.shape, 2), np.inf)
    distance[{"top": 0, "bottom": -1, "left": np.s_[:, 0], "right": np.s_[:, -1]}[edge]] = 0
    for _ in range(cost.size):
        beside = distance[:-2, 1:-1], distance[2:, 1:-1], distance[1:-1, :-2], distance[1:-1, 2:]
        distance[1:-1, 1:-1] = np.min(beside, axis=0) + cost
    return distance[1:-1, 1:-1]


def planes_as_described(board, side, colour):
    """One side's planes, worked out afresh from the manual's words."""

    def marked(points):
        return 255 * np.isin(board.game.move_names, points).reshape(board.game.shape)

    def nearness(cost):
        return np.where(cost < 100, np.rint(510 / (2 + cost)), 0)

    black, white = board.stones("black"), board.stones("white")
    turned = board if side == "own" else Board.from_stones(board.size, black, white, colour)
    legal = turned.legal_moves()
    wins = [move for move in legal if after(turned, move).ending == "connection"]
    cost = np.where(marked(board.stones(colour)), 0, np.where(marked(black + white), 1000, 1))
    to = {edge: costs_to(edge, cost) for edge in ("top", "bottom", "left", "right")}
    return {
        side: marked(board.stones(colour)),
        f"{side}_legal": marked(legal),
        f"{side}_wins": marked(wins),
        **{f"{side}_to_{edge}": nearness(costs) for edge, costs in to.items()},
        f"{side}_path_down": nearness(to["top"] + to["bottom"] - cost),
        f"{side}_path_across": nearness(to["left"] + to["right"] - cost),
    }


@pytest.mark.parametrize("board", [*BOARDS, *list(random_game(6, 0))[10::8]])
def test_the_planes_are_what_the_page_says(board):
    found = dict(zip(NAMES, planes_of(board), strict=True))
    waiting = "white" if board.turn == "black" else "black"
    for side, colour in ("own", board.turn), ("opponent", waiting):
        for name, plane in planes_as_described(board, side, colour).items():
            assert found[name].tolist() == plane.tolist(), name
