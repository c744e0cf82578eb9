"""The examples of the pages for researchers, on a tiny board and budget."""

import doctest
import importlib.util
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest
from tiny import TINY, contents, metrics, newest

import gonnect

DOCS = Path(__file__).parents[2] / "docs"
RATING = "--results", "r.jsonl", "--precision", 1000, "--baseline", "random", "--json"


def blocks(page, heading, language=""):
    section = (DOCS / page).read_text("utf-8").partition(f"## {heading}\n")[2].split("\n## ")[0]
    found = re.findall(r"```(\w*)\n(.*?)```", section, re.DOTALL)
    return [text for kind, text in found if kind == language]


def run_doctest(*examples):
    test = doctest.DocTestParser().get_doctest("\n".join(examples), {}, "page", None, 0)
    test.globs["gonnect"] = gonnect
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert (failed, attempted > 2) == (0, True)


@pytest.fixture
def shell(cli, tmp_path, monkeypatch):
    """Runs a section's commands, and returns their outputs. A minute stands for 64 samples."""
    monkeypatch.chdir(tmp_path)

    def scaled(line):
        line = re.sub(r"minutes=(\d+)", lambda found: f"samples={64 * int(found[1])}", line)
        command, *words = shlex.split(line.partition("gonnect ")[2].replace("size=7", "size=4"))
        if command == "train" and "fork=" not in line:
            return command, *TINY, "checkpoint.max_seconds=600", *words
        return command, *words, *(RATING if command == "rate" else ())

    def run(page, heading):
        results = [cli(*scaled(line)) for line in blocks(page, heading)[0].splitlines()]
        assert [err for status, _, err in results if status] == []
        return [out + err for _, out, err in results]

    return run


def test_games_go_out_and_come_back_in(shell):
    shell("data.md", "Reading a run's games")
    assert len(list(Path("games").iterdir())) == newest(Path("runs/all")).counters.games
    run_doctest(*blocks("data.md", "Reading a run's games", "pycon"))

    for said in shell("data.md", "Learning from games"):
        assert "On the games held out: policy loss" in said
    for name in "again", "imitation", "student":
        last = metrics(Path("runs", name))[-1]
        assert (last["games"], last["samples"], "unseen/value_loss" in last) == (0, 128, True)

    heading = "Starting from given positions"
    Path("openings.txt").write_text(blocks("data.md", heading, "text")[0])
    assert "20 games" in shell("data.md", heading)[1]
    starts = {tuple(game.board.moves[:2]) for game in gonnect.read_games("runs/book")}
    assert starts == {("B2", "C3"), ("C2", "B3")}


def test_a_sweep_forks_and_finds_its_folders_again(shell, cli):
    _, swept, rated = shell("training.md", "Forking")
    for folder, rate in enumerate([0.002, 0.01]):
        path = Path("runs", "endings", str(folder))
        assert re.search(rf"{re.escape(str(path))}: .*optimizer.lr={rate}", swept)
        learner = newest(path).state["learner"]
        assert (learner["samples"], f"lr: {rate}" in (path / "config.yaml").read_text()) == (
            320,
            True,
        )
    assert len(json.loads(rated.splitlines()[0])["groups"]) == 2
    before = contents(Path("runs"))
    again = "fork=runs/trunk", "samples=320", "optimizer.lr=0.01", "run_dir=runs/endings"
    assert (cli("train", "-m", *again)[0], contents(Path("runs")).keys()) == (0, before.keys())


def test_the_figure_comes_with_its_numbers(shell, finished_run):
    shutil.copytree(finished_run, "runs/search/0")
    for folder in sorted(Path("runs/search/0/checkpoints").iterdir())[1:-1]:
        shutil.rmtree(folder)
    shell("evaluating.md", "A figure for a paper")
    assert Path("search.pdf").read_bytes().startswith(b"%PDF")
    assert "search.root=gumbel,1,640," in Path("search.csv").read_text()


def test_many_games_are_summed_up(shell):
    Path("games").mkdir()
    for name in "games/a.sgf", "last-night.sgf":
        Path(name).write_text("(;SZ[5]PB[North]PW[South]RE[B+R];B[cc];W[aa])")
    assert re.search(r"North +2 +2 +2 ", shell("records.md", "Many games")[0])


def test_the_logger_recipe_logs_each_measurement(shell, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.setitem(sys.modules, "mlflow", mlflow := mock.Mock())
    Path("my_logger.py").write_text(blocks("plugins.md", "A logger", "python")[0])
    monkeypatch.syspath_prepend(Path.cwd())
    (said,) = shell("plugins.md", "A logger")
    del sys.modules["my_logger"]
    (run,) = Path("runs").iterdir()
    steps = [call.kwargs["step"] for call in mlflow.log_metrics.call_args_list]
    assert steps == [line["samples"] for line in metrics(run)]
    assert mlflow.mock_calls[0] == mock.call.set_tracking_uri("sqlite:///seven.db")
    assert mlflow.mock_calls[-1] == mock.call.end_run()
    assert re.search("To extend the run: .*my_logger.MLflow.*logger.uri", said)


def test_players_meet_from_python():
    run_doctest(*blocks("evaluating.md", "From Python", "pycon"))


def test_a_bot_goes_to_torch_and_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    headings = "A bot's answers", "To torch and back"
    run_doctest(*(blocks("tensors.md", heading, "pycon")[0] for heading in headings))


@pytest.mark.skipif(not importlib.util.find_spec("pettingzoo"), reason="no pettingzoo extra")
def test_a_pettingzoo_game_is_played_out():
    run_doctest(*blocks("tensors.md", "PettingZoo", "pycon"))
