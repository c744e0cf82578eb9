from dataclasses import asdict
from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import RELEASED_RUN, newest

from gonnect import load_player
from gonnect.files.yaml_files import read_yaml
from gonnect.training import events, load_config, train
from gonnect.training.plan import rates
from gonnect.training.plan.planning import planned
from gonnect.training.plan.schedule import Schedule
from gonnect.training.plan.start import Start
from gonnect.training.settings.resolving import stored_config
from gonnect.training.settings.schema import check

QUIET = "evaluation.time_share=0", "evaluation.final_games=0"


@pytest.fixture(autouse=True)
def nominal_core(monkeypatch):
    monkeypatch.setattr(rates, "measured_work", lambda *_: rates.NOMINAL_WORK)


def plan(*overrides):
    return load_config("device=cpu", "threads=2", *overrides)


def last_tower(config):
    model = Schedule(config).stages()[-1].model
    return model["blocks"], model["channels"]


def test_a_longer_budget_gets_a_larger_network_larger_batches_and_a_lower_rate():
    short, long = plan("size=13", "minutes=5"), plan("size=13", "minutes=3000")
    assert (last_tower(short), last_tower(long)) == ((3, 32), (6, 64))
    assert short.learner.batch < long.learner.batch
    assert short.optimizer["lr"] > long.optimizer["lr"]


def test_a_faster_machine_gets_the_network_of_a_longer_budget(monkeypatch):
    slow = plan("size=13", "minutes=60")
    monkeypatch.setattr(rates, "measured_work", lambda *_: 10 * rates.NOMINAL_WORK)
    assert last_tower(plan("size=13", "minutes=60")) > last_tower(slow)


def test_one_thread_on_a_budget_of_samples_measures_nothing(monkeypatch):
    monkeypatch.setattr(rates, "measured_work", lambda *_: pytest.fail("it measured"))
    assert plan("threads=1", "samples=100000").learner.batch == 64


def test_only_a_game_with_scores_gets_a_least_spread():
    assert [plan(f"game={name}").search.least_spread for name in ("hex", "star")] == [0, 0.15]
    assert plan("game=star", "search.least_spread=0").search.least_spread == 0


@pytest.mark.parametrize(
    ("overrides", "sizes"),
    [
        ("size=13", [7, 7, 9, 9, 9, 13]),
        ("size=9", [5, 7, 7, 9, 9, 9]),
        ("size=13 curriculum=[5,7]", [5, 7, 7, 13, 13, 13]),
        ("size=13 curriculum_share=0.5", [7, 9, 9, 9, 13, 13]),
        ("size=13 curriculum_ratio=1", [7, 7, 7, 7, 9, 13]),
    ],
)
def test_most_of_a_short_run_for_a_large_board_is_on_the_last_small_one(overrides, sizes):
    config = plan(*overrides.split())
    assert [config.size_at(0, spent) for spent in (0, 0.16, 0.18, 0.31, 0.84, 0.86)] == sizes
    assert config.size_at(2_000_000, 0) == config.size
    assert not [key for key in config.plan.keys if key.startswith("curriculum")]


def test_a_named_setting_wins_and_gets_no_schedule():
    config = plan("minutes=9000", "model=small", "search.visits=12", "learner.batch=48")
    assert (last_tower(config), config.search.visits, config.learner.batch) == ((4, 32), 12, 48)
    assert config.steps() == {}
    assert config.learner.warmup_samples % 48 == 0


@pytest.mark.parametrize("minutes", [5, 150, 200, 250, 400, 3000])
def test_the_reuse_suits_the_visits_that_are_in_force(minutes):
    for stage in Schedule(plan("size=13", f"minutes={minutes}")).stages():
        assert stage.replay.reuse == {17: 2.5, 25: 3.8, 33: 4}[stage.search.visits]


def test_with_no_budget_the_moments_are_samples():
    steps = Schedule(plan("minutes=null")).steps
    assert steps
    assert all(step.moment > 1000 for step in steps)


@pytest.fixture(scope="module")
def open_settings():
    return load_config("device=cpu", "threads=1", "samples=1000")


@settings(max_examples=40)
@given(
    st.sampled_from([("gonnect", 3), ("gonnect", 13), ("hex", 19), ("havannah", 8), ("y", 9)]),
    st.none() | st.floats(0, 1e6),
    st.none() | st.integers(0, 10**11),
    st.integers(1, 256),
    st.floats(0, 1e18),
)
def test_every_plan_is_valid_and_its_rounds_fit_its_window(
    open_settings, board, minutes, samples, threads, work
):
    asked = dict(zip(("game", "size"), board, strict=True))
    asked |= {"minutes": minutes, "samples": samples, "threads": threads, "curriculum": []}
    start = Start({"blocks": 3, "channels": 48}, work) if work else Start()
    config = planned(open_settings.changed(asked), start)
    check(config)
    games = threads * config.selfplay.batch
    assert (
        games * config.selfplay.round_batches / config.search.visits < config.replay.min_positions
    )
    assert not work or min(last_tower(config)[0] - 3, last_tower(config)[1] - 48) >= 0


def test_a_run_prints_and_keeps_its_plan_and_says_what_a_new_budget_changes(tmp_path):
    heard, brief = [], ("size=4", "samples=256", "replay.min_positions=200", *QUIET)
    first = train(plan(*brief, f"run_dir={tmp_path}"), [heard.append]).config
    assert "Network: 3x32" in heard[0].plan[0]
    assert load_config(f"resume={tmp_path}") == first.changed(
        {"plan.named": sorted([*first.plan.named, "resume"])}
    )
    longer = load_config(f"resume={tmp_path}", "samples=50000000", "minutes=null")
    assert (longer.model["blocks"], last_tower(longer)) == (3, (10, 128))

    def stop(event):
        heard.append(event)
        if isinstance(event, events.Started):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(load_config(f"resume={tmp_path}", "samples=900000", "minutes=null"), [stop])
    assert any("Changed schedule.model.blocks" in getattr(event, "text", "") for event in heard)
    assert newest(tmp_path).bot.info.compute["work"] > 0


def test_init_takes_the_plan_up_from_what_the_bot_cost():
    fresh, warm = plan("size=13", "minutes=10"), plan("size=13", "minutes=10", "init=builtin")
    assert (warm.model["blocks"], warm.features, warm.curriculum) == (4, "tolls", [])
    assert warm.search.visits > fresh.search.visits
    assert warm.optimizer["lr"] < fresh.optimizer["lr"]


@pytest.mark.parametrize("model", ["model=small", "model.channels=40", "model.blocks=4"])
def test_a_model_that_fitted_the_first_built_in_bot_is_raised_to_todays(model):
    assert plan("init=builtin", model).model == load_player("builtin").file.info.architecture


def test_weights_are_shared_unless_the_bot_of_init_was_trained_without():
    assert plan("size=13").learner.symmetry and plan("init=builtin").learner.symmetry
    assert not plan(f"init={RELEASED_RUN}").learner.symmetry


def test_a_bot_from_the_plan_can_grow_into_a_named_model(run):
    config = plan(f"init={run}", "model=medium")
    assert (last_tower(config), config.model["stem_width"]) == ((6, 64), 1)
    assert config.learner.symmetry


def test_the_textbook_preset_is_as_it_was_released():
    path = Path(__file__).with_name("textbook.yaml")
    released, now = (
        stored_config(read_yaml(path), path),
        load_config("preset=textbook", "device=cpu"),
    )
    assert asdict(now) | {"plan": None} == asdict(released) | {"plan": None}


def test_measuring_the_rate_leaves_torch_as_it_was(monkeypatch):
    monkeypatch.undo()
    before = torch.get_num_threads(), torch.get_rng_state().tolist()
    assert rates.measured_work.__wrapped__(torch.device("cpu"), "f32") > 0
    assert (torch.get_num_threads(), torch.get_rng_state().tolist()) == before
