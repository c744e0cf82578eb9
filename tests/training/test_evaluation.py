"""Evaluation in a real run, and the logs that it goes to."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
import torch
from tiny import SPEED, metrics, tiny_config, tiny_stage

from gonnect.evaluation.progress.curve import Curve
from gonnect.evaluation.progress.report import Report
from gonnect.runs import Run
from gonnect.training import evaluation, events, load_config, train
from gonnect.training.machine import Machine
from gonnect.training.reporting.card import card_figures, card_use

EVALUATED = "evaluation.time_share=0.001", "evaluation.games=12", "evaluation.baseline=random"


def test_a_run_too_short_for_any_evaluation_still_ends_with_a_figure_on_its_own_board(tmp_path):
    heard = []
    train(tiny_config(tmp_path, *EVALUATED, "curriculum=[3]"), [heard.append])
    last, figures = metrics(tmp_path)[-1], Report.read(tmp_path).figures()
    key = "strength/elo_vs_builtin" if figures["against"] == "builtin@4" else "strength/elo"
    assert (figures["size"], figures["elo"]) == (4, pytest.approx(last[key], abs=0.1))
    assert figures["player"] == f"{Run(tmp_path).checkpoints()[-1]}@4"
    assert last["strength/elo_low"] < last["strength/elo"] < last["strength/elo_high"]
    assert sum(isinstance(event, events.Evaluating) for event in heard) >= 36
    assert next(event.size for event in heard if isinstance(event, events.Progressed)) == 3


def test_a_run_that_cannot_learn_ends_level(tmp_path):
    frozen = "init=builtin", "optimizer.lr=1e-30", "evaluation.games=48", "evaluation.visits=1"
    train(load_config(*SPEED, *EVALUATED, *frozen, "samples=320", f"run_dir={tmp_path}"))
    figures = Report.read(tmp_path).figures()
    assert figures["elo_per_doubling_low"] <= 0 <= figures["elo_per_doubling_high"]
    assert figures["verdict"] == "levelling"


def test_a_run_says_once_that_it_levels_off(tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation.Evaluation, "is_due", lambda *_: True)
    monkeypatch.setattr(Curve, "verdict", "levelling")
    heard = []
    train(tiny_config(tmp_path, *EVALUATED, "evaluation.games=2", "samples=2400"), [heard.append])
    assert sum("levelling off" in e.text for e in heard if isinstance(e, events.Noted)) == 1


def test_evaluation_keeps_to_its_share_of_the_time(run, monkeypatch):
    """By a clock that moves a twentieth of a second for each game."""
    now, play_match = [0.0], evaluation.play_match

    def timed(a, b, game, games, **options):
        now[0] += games / 20
        return play_match(a, b, game, games, **options)

    monkeypatch.setattr(evaluation, "play_match", timed)
    clock = type("Clock", (), dict.fromkeys(["monotonic", "perf_counter"], lambda: now[0]))
    monkeypatch.setattr(evaluation, "time", clock)
    stage = tiny_stage("evaluation.time_share=0.045", "evaluation.baseline=random")
    judge = evaluation.Evaluation(stage, Machine.here("cpu", 1), threading.Event())
    for seconds in range(10, 300, 10):
        if judge.is_due(seconds):
            curve = judge.evaluate(Run(run), seconds)
        assert now[0] <= 0.045 * seconds
    assert curve.games == pytest.approx(20 * now[0]) and now[0] > 0.02 * seconds


def test_the_metrics_are_not_held_open(tmp_path):
    held = set()
    train(tiny_config(tmp_path), [lambda _: held.update(psutil.Process().open_files())])
    names = {Path(file.path).name for file in held}
    assert (".lock" in names, "metrics.jsonl" in names) == (True, False)


def test_tensorflow_is_never_loaded(tmp_path):
    (tmp_path / "tensorflow.py").write_text("raise SystemExit('TensorFlow was loaded')")
    code = (
        "import pathlib, gonnect.runs; from gonnect.training.reporting import logs\n"
        "logs.TensorBoard(gonnect.runs.Run(pathlib.Path('r')), logs.events.Counters()).close()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_card_reports_its_memory_even_if_its_driver_tells_no_use(monkeypatch):
    card = torch.device("cuda")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (6e9, 8e9))
    monkeypatch.setattr(torch.cuda, "utilization", lambda device: json.loads(""))
    memory = {"gpu/memory_gb": 2, "gpu/memory_percent": 25}
    assert card_figures(card, card_use(card)) == memory
    monkeypatch.setattr(torch.cuda, "utilization", lambda device: 80)
    assert card_figures(card, [60, *card_use(card)]) == memory | {"gpu/utilization": 70}
