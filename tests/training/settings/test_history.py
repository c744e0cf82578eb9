"""What a run says is in force is what trains, and its history is true."""

import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import MODEL, SPEED, TINY, edit, history, newest, notes_of, plan_of, stage_of

from gonnect import BadInput
from gonnect.training import load_config, train
from gonnect.training.learning.learner import Learner
from gonnect.training.selfplay.local import LocalSelfPlay

RATE, VISITS, WIDTH = "optimizer.lr", "search.visits", "model.channels"
PLANNED_RATE = [word for word in SPEED if not word.startswith(RATE)] + MODEL


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def trained(monkeypatch):
    """For each step, its count of samples, and what the optimizer, search and network had."""
    steps, visits, step, start_round = [], [], Learner.step, LocalSelfPlay.start_round

    def note_round(self):
        visits.append(self._lanes()[0]._habits.pace.visits)
        start_round(self)

    def note_step(self, batch, spent):
        samples, factor = self.samples, self.rate_factor(spent)
        step(self, batch, spent)
        rate = round(self.optimizer.param_groups[0]["lr"] / factor, 8)
        width = self.network.stem.out_channels
        steps.append((samples, {RATE: rate, VISITS: visits[-1], WIDTH: width}))

    monkeypatch.setattr(LocalSelfPlay, "start_round", note_round)
    monkeypatch.setattr(Learner, "step", note_step)
    return steps


def told(*overrides):
    return {key: stage_of(*overrides).flat()[key] for key in (RATE, VISITS, WIDTH)}


VALUES = {RATE: st.sampled_from([0.001, 0.002, 0.004]), VISITS: st.sampled_from([3, 4, 5])}
CHANGES = st.one_of(
    *(
        st.tuples(st.sampled_from(["name", "edit", "step"]), st.just(k), v)
        for k, v in VALUES.items()
    ),
    st.just(("step", WIDTH, 32)),
    st.just(("nothing", RATE, None)),
)


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.sampled_from(["resume", "fork", "sweep"]), CHANGES), min_size=3, max_size=4
    )
)
def test_after_any_resumes_forks_edits_schedules_and_sweeps(cli, trained, finished_run, actions):
    for folder in Path().iterdir():
        shutil.rmtree(folder)
    run, budget = shutil.copytree(finished_run, Path("run")), 640
    log = [(0, told(f"resume={run}"))]
    for number, (way, (how, key, value)) in enumerate(actions):
        expected, start, budget = told(f"resume={run}"), budget, budget + 480
        words = [f"samples={budget}", "checkpoint.max_seconds=600"]
        if how == "name":
            words.append(f"{key}={value}")
        elif how == "step":
            words.append(f"schedule.{key}=[[{(start + 64) / budget},{value}]]")
        elif how == "edit":
            shown = yaml.safe_load((run / "config.yaml").read_text())
            section, name = key.split(".")
            if shown[section][name] == value:
                continue
            shown[section][name] = value
            (run / "config.yaml").write_text(yaml.safe_dump(shown))
        expected |= {key: value} if how in ("name", "edit") else {}
        words.append(f"resume={run}" if way == "resume" else f"fork={run}")
        assert told(*words) == expected
        trained.clear()
        if way == "resume":
            assert cli("train", *words)[0] == 0
        else:
            flags = ["-m"] * (way == "sweep")
            assert cli("train", *flags, *words, f"run_dir={number}")[0] == 0
            run, log = Path(str(number), *["0"] * (way == "sweep")), []
        log += trained
        assert trained[0][1] == expected
        assert how != "step" or told(f"resume={run}")[key] == value

        in_force, lines = dict(log[0][1]), history(run)
        for samples, seen in log:
            while lines and lines[0]["samples"] <= samples:
                line = lines.pop(0)
                if line["key"] in in_force:
                    assert line["old"] == in_force[line["key"]]
                    in_force[line["key"]] = line["new"]
            assert seen == in_force


def test_a_sweep_without_the_schedule_gets_folders_of_its_own(cli):
    sweep = "train", "-m", *TINY, "samples=0", "seed=1,2", "run_dir=sw"
    for schedule in [f"schedule.{RATE}=[[0.5,0.0001]]"], [], [f"schedule.{RATE}=[[0.5,0.0001]]"]:
        assert cli(*sweep, *schedule)[0] == 0
    stored = [yaml.safe_load(path.read_text()) for path in sorted(Path().glob("sw/*/config.yaml"))]
    assert ["schedule" in settings for settings in stored] == [True, True, False, False]


def test_a_sweep_over_resumes_goes_on_with_each(cli, finished_run):
    runs = [shutil.copytree(finished_run, Path("sw", name)) for name in "01"]
    assert cli("train", "-m", "resume=sw/0,sw/1", "samples=704")[0] == 0
    assert [newest(run).counters.samples for run in runs] == [704, 704]


def test_every_path_that_a_run_reads_again_is_found_from_another_folder(run, monkeypatch):
    Path("book.txt").write_text("B2")
    shutil.copy(run / "bot.onnx", "rival.onnx")
    paths = "schedule.selfplay.openings=[[9999,book.txt]]", "evaluation.baseline=rival.onnx@2"
    train(load_config(f"resume={run}", *paths))
    here = Path.cwd()
    monkeypatch.chdir(run)
    last = plan_of(f"resume={run}").stages()[-1]
    assert last.selfplay.openings == str(here / "book.txt")
    assert last.evaluation.baseline == f"{here / 'rival.onnx'}@2"


def test_a_schedule_for_the_targets_of_a_data_set_is_refused(run):
    with pytest.raises(BadInput, match="cannot follow a schedule under data="):
        plan_of(f"data={run}", "schedule.replay.value_lambda=[[0.1,0]]")


def test_an_edit_counts_as_named_and_outlasts_a_new_plan(trained):
    train(load_config(*PLANNED_RATE, "run_dir=r"))
    planned = stage_of("resume=r").optimizer["lr"]
    edit(Path("r"), f"lr: {planned}", "lr: 0.0007")
    train({"resume": "r", "samples": 900})
    assert trained[-1][1][RATE] == stage_of("resume=r", "samples=9000000").optimizer["lr"] == 0.0007
    assert [(c["old"], c["new"]) for c in history(Path("r")) if c["key"] == RATE] == [
        (planned, 7e-4)
    ]
    given_back = stage_of("resume=r", f"{RATE}=???").optimizer["lr"]
    assert given_back == pytest.approx(0.3 * planned)  # The plan's for trained weights.


def test_the_same_command_again_changes_nothing_and_takes_no_step_back():
    command = *TINY, "run_dir=r", f"schedule.{RATE}=[[0.3,0.001]]", f"schedule.{WIDTH}=[[0.3,32]]"
    train(load_config(*command))
    assert notes_of(load_config(*command)) == []
    assert told(*command, "samples=90000") == {RATE: 0.001, VISITS: 6, WIDTH: 32}


def test_growth_that_has_happened_stays():
    train(load_config(*TINY, "run_dir=r", f"schedule.{WIDTH}=[[0.3,48]]"))
    assert notes_of({"resume": "r", WIDTH: 48}) == []
    with pytest.raises(BadInput, match="channels=48, which cannot change to 32; use another"):
        plan_of("resume=r", f"{WIDTH}=32")
    with pytest.raises(BadInput, match=r"channels=48.*schedule.model.channels=\[\[0,64\]\]"):
        plan_of("resume=r", f"{WIDTH}=64")
    assert stage_of("resume=r", f"schedule.{WIDTH}=[[0,64]]").model["channels"] == 64


def test_a_step_that_a_crash_has_undone_leaves_the_history():
    train(
        load_config(
            *TINY,
            "run_dir=r",
            "samples=1600",
            "selfplay.round_batches=10",
            f"schedule.{VISITS}=[[800,9]]",
        )
    )
    for folder in Path("r/checkpoints").iterdir():
        if int(folder.name) > 700:
            shutil.rmtree(folder)
    train({"resume": "r"})
    assert [(line["old"], line["new"]) for line in history(Path("r"))] == [(6, 9)]
