from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import RELEASED_RUN, newest, plan_of, stage_of

from gonnect import load_player
from gonnect.training import events, load_config, machine, train
from gonnect.training.machine import NOMINAL_WORK, Machine
from gonnect.training.plan.cards import CARDS, machine_with
from gonnect.training.plan.forecast import forecast
from gonnect.training.plan.rates import Tower
from gonnect.training.plan.rule import make_plan
from gonnect.training.plan.start import Start
from gonnect.training.settings.resolving import plan_for
from gonnect.training.storage.saved import read_settings, savable

QUIET = "evaluation.time_share=0", "evaluation.final_games=0"
ONE_CORE = Machine(torch.device("cpu"), "cpu", 1, work=NOMINAL_WORK)


@pytest.fixture(autouse=True)
def nominal_core(monkeypatch):
    monkeypatch.setattr(machine, "work_of", lambda *_: NOMINAL_WORK)


def plan(*overrides):
    return plan_of("device=cpu", "threads=2", *overrides)


def first(*overrides):
    return plan(*overrides).stage


def last_tower(plan):
    model = plan.stages()[-1].model
    return model["blocks"], model["channels"]


def test_a_longer_budget_gets_a_larger_network_larger_batches_and_a_lower_rate():
    short, long = plan("size=13", "minutes=5"), plan("size=13", "minutes=3000")
    assert (last_tower(short), last_tower(long)) == ((3, 32), (6, 64))
    assert short.stage.learner.batch < long.stage.learner.batch
    assert short.stage.optimizer["lr"] > long.stage.optimizer["lr"]


def test_a_faster_machine_gets_the_network_of_a_longer_budget(monkeypatch):
    slow = plan("size=13", "minutes=60")
    monkeypatch.setattr(machine, "work_of", lambda *_: 10 * NOMINAL_WORK)
    assert last_tower(plan("size=13", "minutes=60")) > last_tower(slow)


def test_one_thread_on_a_budget_of_samples_measures_nothing(monkeypatch):
    monkeypatch.setattr(machine, "work_of", lambda *_: pytest.fail("it measured"))
    assert first("threads=1", "samples=100000").learner.batch == 64


def test_only_a_game_with_scores_gets_a_least_spread_and_it_falls_with_the_area():
    boards = ("hex", 4), ("iris", 3), ("star", 6), ("star-star", 10)
    spreads = [first(f"game={name}", f"size={size}").search.least_spread for name, size in boards]
    assert spreads == [0, 0.15, 0.073, 0.02]
    assert first("game=star", "search.least_spread=0").search.least_spread == 0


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
    config = first(*overrides.split())
    assert [config.size_at(0, spent) for spent in (0, 0.16, 0.18, 0.31, 0.84, 0.86)] == sizes
    assert config.size_at(2_000_000, 0) == config.size


@pytest.mark.parametrize(
    ("overrides", "boards"),
    [
        ("size=13", [7, 9]),
        ("size=19", [7, 9, 13]),
        ("game=star-star size=10", [4, 5, 7]),
        ("size=19 init=builtin", []),
    ],
)
def test_no_step_of_the_curriculum_much_more_than_doubles_the_board(overrides, boards):
    assert first(*overrides.split()).curriculum == boards


def test_a_named_setting_wins_and_gets_no_schedule():
    named = plan("minutes=9000", "model=small", "search.visits=12", "learner.batch=48")
    config = named.stage
    assert (last_tower(named), config.search.visits, config.learner.batch) == ((4, 32), 12, 48)
    assert named.steps == ()
    assert config.learner.warmup_samples % 48 == 0


@pytest.mark.parametrize("minutes", [5, 150, 200, 250, 400, 3000])
def test_the_reuse_suits_the_visits_that_are_in_force(minutes):
    for stage in plan("size=13", f"minutes={minutes}").stages():
        assert stage.replay.reuse == {17: 2.5, 33: 4}[stage.search.visits]


def test_with_no_budget_the_moments_are_samples():
    steps = plan("minutes=null").steps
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
    start = Start({"model.blocks": 3, "model.channels": 48}, work) if work else Start()
    here = Machine(torch.device("cpu"), "cpu", threads, work=NOMINAL_WORK)
    config = (made := make_plan(open_settings.naming(asked), here, start)).stage
    leaves = min(threads * config.selfplay.batch, 3.4 * (config.selfplay.games or 1e9))
    a_round = leaves * config.selfplay.round_batches / config.search.visits
    assert a_round < config.replay.min_positions
    assert not work or min(last_tower(made)[0] - 3, last_tower(made)[1] - 48) >= 0


def test_a_run_prints_and_keeps_its_plan_and_says_what_a_new_budget_changes(tmp_path):
    heard, brief = [], ("size=4", "samples=256", "replay.min_positions=200", *QUIET)
    ended = train(load_config("device=cpu", *brief, f"run_dir={tmp_path}"), [heard.append])
    assert "Network: 3x32" in heard[0].plan[0]
    assert stage_of(f"resume={tmp_path}") == ended.config
    longer, _ = plan_for(load_config(f"resume={tmp_path}", "samples=50000000", "minutes=null"))
    assert (longer.stage.model["blocks"], last_tower(longer)) == (3, (10, 128))

    def stop(event):
        heard.append(event)
        if isinstance(event, events.Started):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(load_config(f"resume={tmp_path}", "samples=900000", "minutes=null"), [stop])
    assert any("Changed schedule.model.blocks" in getattr(event, "text", "") for event in heard)
    assert newest(tmp_path).bot.info.compute["work"] > 0


def test_init_takes_the_plan_up_from_what_the_bot_cost():
    fresh, warm = first("size=13", "minutes=10"), first("size=13", "minutes=10", "init=builtin")
    assert (warm.model["blocks"], warm.features, warm.curriculum) == (4, "tolls", [])
    assert (fresh.rehearsal.sizes, warm.rehearsal.sizes) == ([], [5, 7, 9])
    assert warm.search.visits > fresh.search.visits
    assert warm.optimizer["lr"] < fresh.optimizer["lr"]


@pytest.mark.parametrize(("batch", "rate"), [(16, 0.01), (64, 0.01), (256, 0.005), (1024, 0.0025)])
def test_a_large_batch_gets_a_learning_rate_at_which_it_does_not_diverge(batch, rate):
    assert first("size=7", "samples=50000", f"learner.batch={batch}").optimizer["lr"] == rate


def test_the_briefer_a_run_on_trained_weights_the_lower_its_learning_rate():
    def rate(samples, work):
        request = load_config("size=9", "minutes=null", f"samples={samples}", "model=small")
        here = Machine(torch.device("cpu"), "cpu", 1, work=NOMINAL_WORK)
        return make_plan(request, here, Start(work=work or None)).stage.optimizer["lr"]

    a_sample = Tower(4, 32).weights * 81
    rates = [rate(200_000 - had, had * a_sample) for had in (0, 150_000, 199_000)]
    assert rates == [0.01, 0.005, 0.003]


@pytest.mark.parametrize(
    ("learned", "overrides", "curriculum", "rehearsed"),
    [
        ([], "size=13", [7, 9], []),
        ([5, 7], "size=13", [9], [5, 7]),
        ([4, 5, 7, 9, 13], "size=13", [], [5, 7, 9]),
        ([5, 13], "size=7", [], [5]),
        ([5, 7], "size=13 rehearsal.sizes=[] curriculum=[]", [], []),
    ],
)
def test_a_bot_goes_on_from_the_boards_that_it_has_learned_and_keeps_them_up(
    learned, overrides, curriculum, rehearsed
):
    stage = make_plan(load_config(*overrides.split()), ONE_CORE, Start(learned=learned)).stage
    assert (stage.curriculum, stage.rehearsal.sizes) == (curriculum, rehearsed)
    spell = stage.rehearsal.cycle_samples * stage.rehearsal.share / max(len(rehearsed), 1)
    assert spell >= 0.95 * stage.replay.min_positions * stage.replay.reuse


@pytest.mark.parametrize(
    ("size", "samples", "curriculum"), [(13, 3e5, [9]), (13, 3e6, []), (9, 3e5, [])]
)
def test_a_young_bot_goes_back_from_a_large_board_to_one_of_half_the_area(
    size, samples, curriculum
):
    tower = {"model.blocks": 3, "model.channels": 32}
    start = Start(tower, work=samples * Tower(3, 32).weights * size**2, learned=[7, size])
    request = load_config(f"size={size}", "minutes=1")
    assert make_plan(request, ONE_CORE, start).stage.curriculum == curriculum


@pytest.mark.parametrize("model", ["small", "medium", "large"])
def test_a_named_model_has_the_layout_of_the_plans(model):
    named, planned = first(f"model={model}").model, first().model
    assert named | {"blocks": 0, "channels": 0} == planned | {"blocks": 0, "channels": 0}


def test_the_plan_fits_itself_to_a_scheduled_width_that_cannot_share_weights():
    stages = plan("minutes=3", "schedule.model.channels=[[0.3,24]]").stages()
    assert [(s.model["channels"], s.learner.symmetry) for s in stages] == [(16, True), (24, False)]


def test_scheduled_growth_starts_from_the_plans_own_tower():
    stages = plan("minutes=3", "schedule.model.blocks=[[0.6,4]]").stages()
    assert [stage.model["blocks"] for stage in stages] == [3, 4]


def test_a_trained_network_grows_only_if_this_budget_can_train_the_new_weights():
    budgets = 4000, 2_000_000, 4_000_000
    plans = (plan("init=builtin", "minutes=null", f"samples={n}") for n in budgets)
    assert [*map(last_tower, plans)] == [(4, 48), (4, 48), (6, 64)]


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("samples", [1_500_000, 10_000_000])
def test_a_card_reuses_a_young_networks_positions_as_a_cpu_does_and_takes_enough_steps(
    card, samples
):
    request = load_config("preset=gpu", "size=9", "minutes=null", f"samples={samples}")
    stage = make_plan(request, machine_with(card), Start()).stage
    assert stage.replay.reuse == 2.5
    assert samples / stage.learner.batch > 7000


def test_a_second_card_with_its_cores_buys_more_samples_and_as_many_generations():
    request, ahead = load_config("preset=gpu", "minutes=30", "model=large", "cluster=ray"), []
    for cards in 1, 2:
        host = replace(machine_with("h100"), cards=cards, cores=16 * cards)
        ahead.append(forecast(make_plan(request, host, Start()), host, Start()))
    assert 1.7 < ahead[1].samples / ahead[0].samples <= 2
    assert ahead[1].generations >= 20


def test_the_forecast_counts_on_the_quicker_samples_of_rehearsed_boards():
    host = replace(Machine.here("cpu", 1), work=NOMINAL_WORK)
    asked = "size=13", "curriculum=[]", "model=small", "minutes=3", "rehearsal.share=0.5"
    alone, mixed = (
        forecast(plan(*asked, f"rehearsal.sizes={sizes}"), host, Start()).samples
        for sizes in ([], [5])
    )
    assert 1.4 < mixed / alone < 2


def test_the_summary_knows_no_larger_board_than_the_first_runs(run):
    caps = [first(*asked).model["area_cap"] for asked in (["size=9"], ["game=y", "size=8"])]
    assert caps == [81, 36]
    for bot in run, RELEASED_RUN:
        largest = max(load_player(str(bot)).file.info.sizes)
        assert first(f"init={bot}", "size=13").model["area_cap"] == largest**2


def test_weights_are_shared_unless_the_bot_of_init_was_trained_without():
    assert first("size=13").learner.symmetry and first("init=builtin").learner.symmetry
    assert not first(f"init={RELEASED_RUN}").learner.symmetry


def test_a_bot_from_the_plan_can_grow_into_a_named_model(run):
    config = plan(f"init={run}", "model=medium")
    assert (last_tower(config), config.stage.model["stem_width"]) == ((6, 64), 1)
    assert config.stage.learner.symmetry


def test_the_textbook_preset_is_as_it_was_released():
    released = read_settings(Path(__file__).with_name("textbook.yaml"))
    now = savable(stage_of("preset=textbook", "device=cpu").flat())
    added = {"model.stem_width": 3, "model.area_cap": None}
    assert now | {"model.bottleneck": False} == released | added


def test_measuring_the_rate_leaves_torch_as_it_was(monkeypatch):
    monkeypatch.undo()
    before = torch.get_num_threads(), torch.get_rng_state().tolist()
    assert machine.work_of.__wrapped__(torch.device("cpu"), "f32") > 0
    assert (torch.get_num_threads(), torch.get_rng_state().tolist()) == before
