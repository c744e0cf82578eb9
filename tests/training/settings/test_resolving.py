"""Each setting is used, refused, or said to have no effect; and no slip loses a run's work."""

import shutil
from pathlib import Path

import pytest
import torch
import yaml
from tiny import (
    RELEASED_RUN,
    SPEED,
    TINY,
    contents,
    edit,
    metrics,
    newest,
    notes_of,
    plan_of,
    stage_of,
    tiny_config,
)
from torch import nn

from gonnect import BadInput
from gonnect.models.prediction import Prediction
from gonnect.training import load_config, train
from gonnect.training.machine import Machine
from gonnect.training.reporting.idle import idle_settings


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


def notes_in(config):
    return " ".join(notes_of(config))


@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        (
            "search.temperature=2 search.noise_weight=0.5 search.settled_share=0",
            {"search.temperature", "search.noise_weight"},
        ),
        ("search.temperature=2", set()),
        ("search.temperature=2 search.settled_share=0 search.fast_share=0.5", set()),
        (
            "search.temperature=2 search.settled_share=0 schedule.search.fast_share=[[0.5,0.9]]",
            set(),
        ),
        ("search=puct search.candidates=4", {"search.candidates"}),
        ("cluster.learner_cpus=3 rehearsal.share=0.2", {"cluster.learner_cpus", "rehearsal.share"}),
    ],
)
def test_a_named_setting_that_has_no_effect_gets_a_notice(run, settings, idle):
    words = notes_in(load_config(f"resume={run}", *settings.split())).split(" has no effect")
    assert {before.split()[-1] for before in words[:-1]} == idle


@pytest.mark.parametrize(("device", "notices"), [("cpu", 1), ("cuda", 0)])
def test_graphs_matter_on_a_card_even_without_selfplay(run, device, notices):
    plan = plan_of(f"data={run}", "selfplay.cuda_graphs=false")
    assert len(idle_settings(plan, Machine(torch.device(device), device, 2))) == notices


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("+learner.batchsize=8", "did you mean learner.batch"),
        ("+speed=8", "no setting speed"),
        ("game=havannah evaluation.final_baseline=builtin:gonnect", "plays gonnect, not havannah"),
        ("cluster=ray device=cpu:1", "device"),
        ("model.channels=24 learner.symmetry=true", "in sixteens"),
        (f"init={RELEASED_RUN} learner.symmetry=true", "trained without it"),
        ("run_dir=~nobody-at-all/x", "no home folder"),
    ],
)
def test_what_can_be_known_at_the_start_is_refused_then(cli, settings, cause):
    status, _, err = cli("train", *settings.split())
    assert (status, cause in err, contents(Path())) == (2, True, {})


class Faulty(nn.Module):
    def __init__(self, planes, extra_moves, fault):
        super().__init__()
        self.fault, self.layer = fault, nn.Linear(16 if fault == "size" else 1, 1)

    def forward(self, planes):
        points = planes[:, 0].flatten(1)
        return Prediction(points, self.layer(points if self.fault == "size" else points[:, :1]))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("size", "must take any board size"), ("value", r"value .* \[2\], and has")],
)
def test_a_users_network_that_does_not_fit_gets_one_line(monkeypatch, fault, cause):
    monkeypatch.setattr(nn, "Faulty", Faulty, raising=False)
    Path("model").mkdir()
    Path("model/own.yaml").write_text(f"_target_: torch.nn.Faulty\nfault: {fault}")
    with pytest.raises(BadInput, match=cause):
        train(load_config(*SPEED, "curriculum=[3]", "model=own", config_dir="."))


@pytest.mark.parametrize("folder", ["checkpoints/*", "checkpoints"])
def test_a_run_whose_checkpoints_are_gone_is_not_trained_over(run, folder):
    for path in run.glob(folder):
        shutil.rmtree(path)
    before = contents(run)
    with pytest.raises(BadInput, match=r"init=.*bot\.onnx"):
        train({"resume": run, "samples": 900})
    assert contents(run) == before


def test_a_finished_runs_damaged_bot_is_restored(run):
    (run / "bot.onnx").write_bytes((run / "bot.onnx").read_bytes()[:99])
    assert "restored" in notes_in({"resume": run})
    assert (run / "bot.onnx").read_bytes() == newest(run).bot.to_bytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("size: 4", "size: 5", "size=4, which cannot change to 5"),
        ("game: gonnect", "game: hex", "game=gonnect, which cannot change"),
        ("head_channels: 8", "head_channels: 0", "head_channels"),
        ("pool_every: 1", "pool_every: 2", "pool_every=1, which cannot change"),
        ("gonnect.training.muon.Muon", "torch.optim.SGD", "Muon, which cannot change"),
    ],
)
def test_edited_settings_are_checked_against_the_checkpoint(run, old, new, cause):
    edit(run, old, new)
    before = contents(run)
    with pytest.raises(BadInput, match=cause):
        train({"resume": run, "samples": 900})
    assert contents(run) == before


def test_a_rate_may_be_written_with_an_exponent(run):
    edit(run, "lr: 0.003", "lr: 1e-3")
    assert stage_of(f"resume={run}").optimizer["lr"] == 0.001


def test_a_presets_package_line_may_follow_a_comment(cli):
    Path("preset").mkdir()
    Path("preset/mine.yaml").write_text("# Mine.\n\n# @package _global_\npreset: mine\nsize: 6\n")
    out = cli("train", "--config-dir", ".", "preset=mine", "--cfg", "job")[1]
    assert yaml.safe_load(out)["size"] == 6


def test_a_runs_settings_start_a_new_run_like_it(cli, run):
    assert cli("train", "--config-path", run, "--config-name", "config", "run_dir=a")[0] == 0
    assert newest(Path("a")).bot.checksum == newest(run).bot.checksum


def test_a_sweeps_jobs_find_their_folders_by_their_settings(cli):
    def sweep(rates, samples):
        status, _, err = cli("train", "-m", *TINY, "run_dir=s", rates, f"samples={samples}")
        configs = [stage_of(f"resume={run}") for run in sorted(Path("s").glob("?"))]
        assert (status, f"{Path('s', '1')}: " in err) == (0, True)
        return [(config.optimizer["lr"], config.samples) for config in configs]

    assert sweep("optimizer.lr=0.1,0.2", 0) == [(0.1, 0), (0.2, 0)]
    assert sweep("optimizer.lr=0.2,0.3", 0) == [(0.1, 0), (0.2, 0), (0.3, 0)]
    assert sweep("optimizer.lr=0.3,0.2", 32) == [(0.1, 0), (0.2, 32), (0.3, 32)]


def test_a_listeners_error_is_its_own(run):
    def listener(event):
        raise ConnectionError("the dashboard is down")

    with pytest.raises(ConnectionError, match="dashboard"):
        train({"resume": run, "samples": 900}, [listener])


def test_a_file_that_cannot_be_tidied_away_only_gets_a_warning(run, monkeypatch):
    unlink = Path.unlink

    def held(path, **options):
        if path.suffix == ".npz":
            raise PermissionError(13, "It is in use")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", held)
    notes = notes_in({"resume": run, "samples": 3000, "replay.max_positions": 100})
    assert ("It is in use" in notes, metrics(run)[-1]["samples"] >= 3000) == (True, True)


def test_a_run_that_never_trains_says_so(tmp_path):
    config = tiny_config("r", "replay.min_positions=900000", "minutes=0.01")
    assert "No training step" in notes_in(config)


def test_a_run_that_throws_most_games_away_says_so():
    assert "Most positions leave" in notes_in(tiny_config("r", "replay.reuse=0.2", "samples=320"))
    assert "Most positions leave" not in notes_in(tiny_config("s", "selfplay.round_batches=10"))


@pytest.mark.parametrize(("word", "value"), [("no", False), ("Off", False), ("ON", True)])
def test_a_switch_is_read_as_people_type_it(word, value):
    assert stage_of(f"learner.centring={word}").learner.centring is value


def test_a_run_whose_request_is_lost_goes_on_with_its_settings(run):
    before = stage_of(f"resume={run}", "samples=900")
    (run / "plan.json").write_text("{")
    with pytest.raises(BadInput, match=r"plan\.json is damaged; delete it"):
        train({"resume": run})
    (run / "plan.json").unlink()
    assert train({"resume": run, "samples": 900}).config == before
