import json

import pytest
import torch
from tiny import (
    contents,
    metrics,
    new_state,
    newest,
    notes_of,
    plan_of,
    restored,
    tiny_config,
)

from gonnect import BadInput
from gonnect.training import load_config, train

GROWTH = "schedule.model.blocks=[[0.5,2]]", "schedule.model.channels=[[0.5,32]]"


def test_settings_change_on_cue_and_a_longer_budget_takes_no_step_back(tmp_path):
    steps = "schedule.optimizer.lr=[[1500,0.001]]", "schedule.features=[[0.5,tolls]]"
    config = tiny_config(tmp_path, *GROWTH, *steps, "samples=3000", "learner.decay_share=0")
    assert "model.blocks=2" in " ".join(notes_of(config))
    info, lines = newest(tmp_path).bot.info, metrics(tmp_path)
    assert (info.architecture["blocks"], info.architecture["channels"]) == (2, 32)
    assert len(info.planes) == 40
    assert (max(line["learner/rate"] for line in lines), lines[-1]["learner/rate"]) == (3e-3, 1e-3)
    longer = restored(tmp_path, "samples=100000")
    assert (longer.stage.model["blocks"], longer.plan.steps) == (2, ())


def test_growth_keeps_the_answers_and_the_shared_weights(run):
    state = restored(run, "schedule.model.blocks=[[700,3]]", "schedule.model.channels=[[700,48]]")
    planes = torch.rand(3, 32, 4, 4)
    before = [network(planes) for network in (state.learner.network, state.learner.average)]
    state.enter(state.plan.at(0, 700))
    learner = state.learner
    assert (len(learner.network.blocks), learner.samples) == (3, 640)
    torch.testing.assert_close([learner.network(planes), learner.average(planes)], before)
    assert learner.symmetry.holds()
    assert learner.rate_factor(0) == 32 / 200


def test_a_change_of_settings_keeps_the_optimizers_state(run):
    state = restored(run, "schedule.search.visits=[[700,9]]")
    before = state.learner.optimizer.state_dict()["state"]
    state.enter(state.plan.at(0, 700))
    assert state.stage.search.visits == 9
    torch.testing.assert_close(state.learner.optimizer.state_dict()["state"], before)


def test_naming_a_setting_on_a_resume_ends_its_schedule_and_is_logged(tmp_path):
    train(tiny_config(tmp_path, "schedule.search.visits=[[5000,9]]"))
    ended = train(load_config(f"resume={tmp_path}", "search.visits=4"))
    assert (ended.config.search.visits, plan_of(f"resume={tmp_path}").steps) == (4, ())
    logged = map(json.loads, (tmp_path / "changes.jsonl").read_text().splitlines())
    assert ("search.visits", 6, 4, 640) in [
        (line["key"], line["old"], line["new"], line["samples"]) for line in logged
    ]


@pytest.mark.parametrize("way", ["resume={run}", "fork={run} run_dir={run}-fork"])
def test_changes_are_told_from_the_value_that_a_step_has_set(tmp_path, way):
    run = tmp_path / "run"
    train(tiny_config(run, "schedule.search.visits=[[100,9]]", "schedule.replay.reuse=[[100,3]]"))
    notes = notes_of(load_config(*way.format(run=run).split(), "search.visits=6", "replay.reuse=3"))
    assert [note for note in notes if "Changed" in note] == ["Changed search.visits from 9 to 6."]


def test_the_rate_falls_over_the_end_of_a_budget_and_not_without_one(tmp_path):
    learner = new_state(tiny_config(tmp_path, "learner.warmup_samples=0")).learner
    factors = [learner.rate_factor(spent) for spent in (0, 0.5, 0.75, 1, None)]
    assert factors == [1, 1, 0.5, 0.03, 1]


def test_an_extended_run_takes_its_full_rate_up_again(run):
    assert metrics(run)[-1]["learner/rate"] < 0.0005
    train({"resume": run, "samples": 4000})
    assert max(line["learner/rate"] for line in metrics(run) if line["samples"] > 640) == 0.003


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("schedule.size=[[0.5,3]]", "size cannot follow a schedule"),
        ("schedule.search.visit=[[0.5,3]]", "did you mean search.visits"),
        ("schedule.search.visits=25", r"takes \[\[MOMENT,VALUE\]"),
        ("schedule.search.visits=[[0.5,1]]", "greater than or equal to 2"),
        ("schedule.search.visits=[[0.5,many]]", "search.visits"),
        ("schedule.search.visits=[[0.5,9],[0.2,12]]", "must rise"),
        ("schedule.search.visits=[[0.5,9]] samples=null", "with no budget"),
        ("schedule.optimizer.lr=[[0.5,-1]]", "lr > 0"),
        ("model.blocks=2 schedule.model.blocks=[[0.5,1]]", "cannot grow"),
        ("schedule.replay.max_positions=[[0.5,1000000000000]]", "GB of memory"),
        ("learner.symmetry=false schedule.learner.symmetry=[[0.5,true]]", "learner.symmetry"),
    ],
)
def test_a_schedule_that_would_fail_is_refused_at_the_start(tmp_path, settings, cause):
    with pytest.raises(BadInput, match=cause):
        train(tiny_config(tmp_path, *settings.split()))
    assert contents(tmp_path) == {}
