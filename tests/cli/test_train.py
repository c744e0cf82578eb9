import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import torch
import yaml
from tiny import (
    SPEED,
    TINY,
    contents,
    newest,
    stage_of,
)

import gonnect

DOCS = Path(__file__).resolve().parents[2] / "docs"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_ends_with_its_score_and_a_command_that_plays_it(cli, tmp_path):
    status, out, err = cli("train", *TINY, "run_dir=my run (é)", "evaluation.final_games=4")
    assert (status, [path.name for path in tmp_path.iterdir()]) == (0, ["my run (é)"])
    assert "against rave@1000" in out
    assert "To go on:" in err
    extend, play = (shlex.split(line.partition(": ")[2]) for line in out.splitlines()[-2:])
    assert subprocess.run(play, input=b"", capture_output=True).returncode == 0
    assert "1,280 samples" in cli(*extend[extend.index("train") :])[1]


def test_each_run_gets_a_new_folder_and_latest_is_the_last(cli, tmp_path):
    for seed in 1, 2:
        assert cli("train", *TINY, "samples=0", f"seed={seed}")[0] == 0
    assert len(list((tmp_path / "runs").iterdir())) == 2
    assert stage_of("resume=latest").seed == 2


def test_hydra_shows_the_settings_without_training(cli, tmp_path):
    status, out, _ = cli("train", "preset=quick", "search=puct", "--cfg", "job")
    shown = yaml.safe_load(out)
    assert (status, shown["size"], shown["search"]["root"], contents(tmp_path)) == (
        0,
        7,
        "puct",
        {},
    )


def test_a_sweep_gives_each_job_a_folder_and_rate_compares_them(cli, tmp_path):
    sweep = "-m", *TINY, "run_dir=sweep", "seed=1,2", "search=puct,gumbel"
    assert cli("train", *sweep, "checkpoint.max_seconds=600")[0] == 0
    options = "--results", "r.jsonl", "--precision", 400, "--baseline", "random", "--json"
    status, out, _ = cli(
        "rate", "sweep@2", "--group-by", "search.root", "--plot", "p.png", *options
    )
    groups = {group["label"]: group for group in json.loads(out)["groups"]}
    assert (status, set(groups)) == (0, {"search.root=puct", "search.root=gumbel"})
    for group in groups.values():
        assert group["elo"] == pytest.approx(sum(group["run_elos"]) / 2)
        assert group["elo_low"] < min(group["run_elos"])
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("minuts=3", "did you mean minutes"),
        ("search.visit=3", "did you mean search.visits"),
        ("model.chanels=3", "chanels"),
        ("+model.chanels=3", "chanels"),
        ("size=20", "sizes 3 to 19"),
        ("size=nine", "size"),
        ("minutes=-1", "minutes=-1 .* greater than or equal to 0"),
        ("minutes=nan", "minutes=nan is not allowed"),
        ("game=chess", "no game 'chess'"),
        ("preset=fast", "quick"),
        ("features=some", "no features 'some'"),
        ("size=7 curriculum=[9]", "curriculum lists smaller boards"),
        ("size=7 rehearsal.sizes=[5,9]", "rehearsal.sizes lists smaller boards"),
        ("rehearsal.sizes=[2]", "sizes 3 to 19"),
        ("optimizer.lr=0", "lr > 0"),
        ("model.blocks=0", "1 to 200 blocks"),
        ("learner.centring=maybe", "learner.centring=maybe .* boolean"),
        ("model.channels=-1", "channels >= 2"),
        ("model.channels=wide", "cannot build the model.*wide"),
        ("init=builtin model.blocks=null", "cannot build the model.*None"),
        ("init=absent.onnx", "no bot"),
        ("init=builtin model.blocks=1", "cannot grow.*as many blocks"),
        ("init=builtin model=small", "cannot grow.*as many channels"),
        ("init=builtin model.channels=16", "cannot grow.*as many channels"),
        ("init=builtin model.pool_every=1", "cannot grow.*same bottleneck and pool_every"),
        ("resume=latest", "no run"),
        ("resume=absent", "no run"),
        ("device=cuda", "no CUDA GPU"),
        ("device=tpu", "auto, cpu, cuda"),
        ("size", "size"),
        ("cluster.address=127.0.0.1:1", "needs cluster=ray"),
        ("replay.max_positions=1000000000000", "GB of memory.*replay.max_positions"),
        ("model.channels=100000", "GB of memory.*the model"),
    ],
)
def test_a_bad_setting_gets_one_line_and_writes_nothing(
    cli, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    status, out, err = cli("train", *arguments.split())
    assert (status, out, err.count("\n"), contents(tmp_path)) == (2, "", 1, {})
    assert re.search(cause, err)


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("size=5", "size=4, which cannot change"),
        ("model.blocks=2", "model.blocks=1"),
        ("game=chess", "chess"),
    ],
)
def test_a_run_refuses_what_cannot_change(cli, run, argument, cause):
    before = contents(run)
    status, _, err = cli("train", f"run_dir={run}", argument)
    assert (status, cause in err, contents(run)) == (2, True, before)


@pytest.mark.parametrize("name", ["thesis.txt", "config.yaml"])
def test_a_folder_of_other_files_is_refused(cli, tmp_path, name):
    (tmp_path / name).write_text("mine: true")
    status, _, err = cli("train", f"run_dir={tmp_path}")
    assert (status, name in err, len(contents(tmp_path))) == (2, True, 1)


SAVED_FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "mark and Windows line ends": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_runs_settings_read_alike_however_they_are_saved(run, form):
    clean, path = stage_of(f"resume={run}"), run / "config.yaml"
    path.write_bytes(SAVED_FORMS[form](path.read_text()))
    assert stage_of(f"resume={run}") == clean


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_users_preset_reads_alike_however_it_is_saved(cli, tmp_path, form):
    (tmp_path / "preset").mkdir()
    text = "# @package _global_\npreset: mine\nsize: 6\nsearch:\n  visits: 5\n"
    (tmp_path / "preset" / "mine.yaml").write_bytes(SAVED_FORMS[form](text))
    status, out, _ = cli("train", "--config-dir", tmp_path, "preset=mine", "--cfg", "job")
    shown = yaml.safe_load(out)
    assert (status, shown["size"], shown["search"]["visits"]) == (0, 6, 5)


def test_a_broken_file_is_named_with_its_line(cli, run, tmp_path):
    (tmp_path / "preset").mkdir()
    for path, arguments in [
        (run / "config.yaml", [f"resume={run}"]),
        (tmp_path / "preset" / "mine.yaml", ["--config-dir", tmp_path, "preset=mine"]),
    ]:
        path.write_text("# @package _global_\nsize: 6\nseed: 1: 2\n")
        status, _, err = cli("train", *arguments)
        assert (status, f"{path.name}, line 3" in err) == (2, True)


def test_an_outside_network_trains_resumes_exports_and_plays(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_network.py").write_text(example("plugins.md", "python"))
    for group, text in [
        ("model", example("plugins.md", "yaml")),
        ("optimizer", "_target_: torch.optim.RMSprop\nlr: 0.001"),
    ]:
        (tmp_path / "conf" / group).mkdir(parents=True)
        (tmp_path / "conf" / group / "mine.yaml").write_text(text)
    naming = "--config-dir", "conf", "model=mine", "optimizer=mine"
    status, out, _ = cli("train", *naming, *SPEED, "run_dir=run")
    assert status == 0
    for stored in "resume=run", "init=run":
        status, _, err = cli("train", stored, "samples=700")
        assert (status, "may not choose code to run" in err) == (2, True)
    extend = shlex.split(out.splitlines()[-2].partition(": ")[2])
    status, _, err = cli(*extend[extend.index("train") :])
    assert status == 0, err
    assert newest(tmp_path / "run").state["learner"]["samples"] == 1280
    assert cli("export", "run", "mine.onnx")[0] == 0
    status, out, _ = cli("match", "mine.onnx@4", "random", "--size", 5, "--games", 4, "--json")
    assert (status, json.loads(out)["games"]) == (0, 4)


def test_a_stored_file_cannot_name_code_or_read_the_environment(cli, run):
    path, saved = run / "config.yaml", (run / "config.yaml").read_text()
    path.write_text(saved.replace("gonnect.models.resnet.ResNet", "gonnect.files.paths.os.getcwd"))
    assert "may not choose code to run" in cli("train", f"resume={run}")[2]
    path.write_text(saved.replace("baseline: rave@100\n", "baseline: ${oc.env:PATH}\n"))
    assert stage_of(f"resume={run}").evaluation.baseline == "${oc.env:PATH}"


def test_the_manuals_python_example_trains_a_bot():
    code = example("python.md", "python").replace('"minutes=2"', '*TINY, "size=7"')
    names = {"gonnect": gonnect, "TINY": TINY}
    exec(code, names)
    board = gonnect.Board(7, swap=False)
    assert names["bot"].choose(board) in board.legal_moves()


def test_hydras_own_entry_point_serves_its_launchers(cli):
    sweep = "-m", *TINY, "samples=0", "run_dir=sweep", "seed=1,2", "hydra/launcher=basic"
    assert cli("train", *sweep)[0] == 0
    assert [stage_of(f"resume=sweep/{job}").seed for job in (0, 1)] == [1, 2]
