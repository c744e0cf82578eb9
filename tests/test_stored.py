"""What earlier releases stored must open whole. Add a folder for a new version; change none."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from tiny import metrics, notes_of, restored, stage_of

from gonnect import Board, load_player
from gonnect.files.yaml_files import flattened, read_yaml
from gonnect.runs.migrations import with_steps_due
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


def test_a_stored_run_goes_on_under_the_recipe_that_it_stored(stored):
    run, _ = stored
    before = dict(flattened(read_yaml(run / "config.yaml")))
    after = train({"resume": run, "samples": 700}).config.flat()
    recipe = [key for key in before if key.startswith(("selfplay.", "search.", "optimizer."))]
    assert {key: after.get(key, 0) for key in recipe} == {key: before[key] for key in recipe}
    assert after["search.settled_share"] == 0
    assert stage_of(f"resume={run}").flat() == after


@pytest.mark.parametrize("stored", VERSIONS[:2], indirect=True, ids=["v1", "v2"])
def test_a_setting_that_is_no_more_is_named_and_left_out(stored):
    run, _ = stored
    settings = read_yaml(run / "config.yaml")
    settings["selfplay"] |= {"drill_share": 0.1, "random_start_share": None}
    (run / "config.yaml").write_text(yaml.safe_dump(settings))
    assert "selfplay.drill_share, which is no more" in " ".join(notes_of({"resume": run}))
    assert stage_of(f"resume={run}").selfplay.random_start_share == 14 / 16


def test_a_step_that_version_2_took_stays_taken_though_its_share_lies_ahead():
    steps = {"schedule.search.visits": [[0.5, 9], [0.6, 12], [0.8, 25]]}
    taken = "search.visits=9 at 50%", "search.visits=12 at 60%"
    assert with_steps_due(steps, taken, 0.25) == {"schedule.search.visits": [[0.25, 12], [0.8, 25]]}
