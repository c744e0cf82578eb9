import json
import subprocess
import sys
from pathlib import Path

import pytest
from tiny import MODEL

from gonnect import load_player

SCRIPTS = Path(__file__).resolve().parents[3] / "scripts" / "benchmarks"


def run(script, *arguments):
    done = subprocess.run(
        [sys.executable, SCRIPTS / script, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.slow
@pytest.mark.parametrize(("cards", "seconds"), [("1", "4"), ("2", "40")])
def test_the_stand_in_card_runs_the_loop_and_calls_its_figures_simulated(cards, seconds):
    brief = "size=4", "model=medium", "selfplay.round_batches=20", "replay.min_positions=300"
    done = run("card.py", "t4", "--json", "--cards", cards, "--seconds", seconds, *brief)
    figures = json.loads(done.stdout)
    assert (figures["blocks"], figures["channels"], figures["reuse"]) == (6, 64, pytest.approx(4))
    assert figures["samples_per_hour"] > 0
    assert "Simulated" in done.stderr


def test_the_check_of_a_card_runs_scaled_down_on_a_cpu(tmp_path):
    settings = *MODEL, "threads=1", "minutes=0.025"
    run("gpu_check.py", tmp_path / "report.md", "--device", "cpu", *settings)
    report = (tmp_path / "report.md").read_text("utf-8")
    for words in "scaled down", "policy_kl", "training samples", "Finished after", "Elo":
        assert words in report
    assert load_player(tmp_path / "report.onnx").file.info.sizes == [4]


@pytest.mark.slow
def test_a_cards_plan_trains_for_real(tmp_path):
    brief = "size=4", "samples=3000", "evaluation.final_games=0", f"run_dir={tmp_path}"
    done = run("card.py", "h100", "--real", "--json", *brief)
    assert json.loads(done.stdout)["samples"] >= 3000
    assert "batches of 256, reuse 4" in done.stderr
