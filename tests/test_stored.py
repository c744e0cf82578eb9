"""What earlier releases stored must open whole. Add a folder for a new version; change none."""

import json
import shutil
from pathlib import Path

import pytest
from tiny import metrics, restored

from gonnect import Board, load_player
from gonnect.training import train

VERSIONS = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "stored")
    return folder / "run", json.loads((folder / "expected.json").read_text())


def test_a_stored_bot_gives_the_answers_that_it_gave(stored):
    run, expected = stored
    board = Board(5, swap=False)
    for move in expected["moves"]:
        board.play(move)
    analysis = load_player(f"{run}@1,exact=true,sharpness=1", seed=1).analyse(board)
    assert analysis.value == pytest.approx(expected["value"], abs=1e-4)
    assert {c.move: c.prior for c in analysis.candidates} == pytest.approx(
        expected["priors"], abs=1e-4
    )


def test_a_stored_run_opens_whole_and_goes_on(stored):
    run, expected = stored
    state = restored(run)
    counts = [state.games, state.learner.samples, len(state.source.replay)]
    assert counts == expected["counts"]
    (unfinished,) = state.source.unfinished.values()
    assert len(unfinished.moves) == expected["unfinished_moves"]
    assert len(state.learner.optimizer.state) == len(list(state.learner.network.parameters()))
    assert load_player(f"{run}:best").file.checksum == expected["best"]
    before = metrics(run)
    assert train({"resume": run, "samples": 960}).counters.samples == 960
    assert metrics(run)[: len(before)] == before
