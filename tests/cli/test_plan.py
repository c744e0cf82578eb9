import json
from pathlib import Path

import pytest
from tiny import TINY, contents, newest

from gonnect.players.locate import shipped_bot
from gonnect.training.plan.cards import CARDS

KEYS = "samples games blocks channels games_in_play generations memory_bytes disk_bytes elo"


@pytest.fixture
def plan(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def figures(*arguments):
        status, out, err = cli("plan", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return figures


def test_it_gives_its_figures_and_writes_nothing(plan):
    figures = plan("game=hex", "size=7", "samples=50000", "run_dir=run")
    assert (list(figures), contents(Path())) == (KEYS.split(), {})
    assert (figures["samples"], figures["elo"]) == (50_000, None)


def test_the_elo_is_read_from_the_published_curve(cli, plan):
    curve = json.loads(shipped_bot("gonnect").with_name("curves.json").read_text())["gonnect"]["9"]
    (fewer, lower), (more, higher) = curve[-2:]
    for samples, elo in (more, higher), (int((fewer * more) ** 0.5), (lower + higher) / 2):
        assert plan("size=9", f"samples={samples}")["elo"] == pytest.approx(elo, abs=6)
    assert "by extrapolation" in cli("plan", "size=9", "minutes=null", f"samples={2 * more}")[1]
    assert plan("size=9", f"samples={more}", "init=builtin")["elo"] is None


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("minutes", [3, 10, 600])
def test_every_card_plays_twenty_generations_on_each_board(plan, card, minutes):
    assert plan("--card", card, f"minutes={minutes}")["generations"] >= 20


def test_a_card_is_said_to_be_an_estimate_and_a_faster_one_buys_more(cli, plan):
    assert "estimate" in cli("plan", "--card", "T4", "device=cuda")[1]
    slow, fast = (plan("--card", card, "minutes=60") for card in ("t4", "h100"))
    assert (slow["samples"] < fast["samples"], slow["blocks"] < fast["blocks"]) == (True, True)


@pytest.mark.parametrize(
    ("minutes", "advice"), [(1, "init=builtin suits"), (1440, "A fresh start")]
)
def test_it_says_which_start_suits_the_budget(cli, minutes, advice):
    assert advice in cli("plan", "--card", "h100", f"minutes={minutes}")[1]


def test_a_run_prints_the_same_forecast_and_a_resume_counts_what_is_done(cli, plan):
    forecast = next(line for line in cli("plan", *TINY)[1].splitlines() if "Forecast" in line)
    assert forecast in cli("train", *TINY, "run_dir=run")[2]
    figures = plan("resume=run", "samples=2000")
    assert (figures["samples"], figures["games"] > newest(Path("run")).counters.games) == (
        2000,
        True,
    )


@pytest.mark.parametrize(
    ("words", "cause"), [("minuts=3", "minutes"), ("model.blocks=0", "blocks")]
)
def test_what_train_would_refuse_is_refused(cli, words, cause):
    status, out, err = cli("plan", words)
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True)
