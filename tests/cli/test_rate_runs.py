"""What `rate` makes of runs: their best checkpoints, their costs and their settings."""

import csv
import json
import shutil
from dataclasses import replace

import pytest
import yaml

from gonnect.evaluation.rating import standings
from gonnect.evaluation.rating.recipes import group_runs
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run


@pytest.fixture
def made(finished_run, tmp_path):
    """Makes a run of two checkpoints, which took `seconds` for 400 samples."""
    bots = [BotFile.read(Run(finished_run).checkpoints()[n] / "bot.onnx") for n in (0, -1)]

    def make(name, seconds=60, inherited=0, tower=None, **settings):
        for bot, share in zip(bots, (0, 1), strict=True):
            folder = tmp_path / name / "checkpoints" / f"{400 * share:010d}"
            folder.mkdir(parents=True)
            own = {"seconds": seconds * share, "samples": 400 * share, "games": 10 * share}
            info = replace(bot.info, compute={key: inherited + n for key, n in own.items()})
            info = replace(info, architecture=info.architecture | (tower or {}))
            (folder / "bot.onnx").write_bytes(BotFile.create(bot.model, info).to_bytes())
        (tmp_path / name / "metrics.jsonl").write_text(json.dumps(own))
        (tmp_path / name / "config.yaml").write_text(yaml.safe_dump(settings))
        return tmp_path / name

    return make


def test_only_its_own_board_sets_a_runs_best(rate, made):
    run = made("a")
    rate("a@1", "--size", 3)
    assert Run(run).best_checkpoint() is None
    rate("a@1")
    assert Run(run).best_checkpoint() in Run(run).checkpoints()


def test_the_best_is_a_checkpoint_that_exists(rate, made, monkeypatch):
    run = made("a")
    rate("a@8")
    top, sharpen = Run(run).best_checkpoint(), standings.sharpen
    (other,) = set(Run(run).checkpoints()) - {top}

    def thinned_meanwhile(*arguments, **options):
        shutil.rmtree(top)
        assert Run(run).best_checkpoint() == other
        return sharpen(*arguments, **options)

    assert top.name in rate("a@8")["best"]
    monkeypatch.setattr(standings, "sharpen", thinned_meanwhile)
    assert top.name not in rate("a@8")["best"]
    assert json.loads((run / "ratings.json").read_text())["best"] == other.name


@pytest.mark.parametrize("has_its_start", [True, False])
def test_a_warm_start_is_charged_its_own_cost(rate, made, has_its_start):
    made("cold", init=None), (warm := made("warm", inherited=6000, init="cold"))
    if not has_its_start:
        shutil.rmtree(Run(warm).checkpoints()[0])
    found = rate("cold@1", "warm@1", "--group-by", "init")
    last = found["players"][-1]
    assert (last["seconds"], last["samples"]) == (60, 400)
    assert [group["run_elos"] for group in found["groups"]] == [
        [pytest.approx(last["elo"], abs=0.1)]
    ] * 2


@pytest.mark.parametrize(
    ("budget", "flags", "unit", "slow_samples"),
    [
        ({"samples": 400, "minutes": 60}, (), "samples", 400),
        ({"samples": 9000, "minutes": 1}, (), "minutes", 100),
        ({"samples": None, "minutes": 1}, (), "minutes", 100),
        ({"samples": 400}, ("--x", "minutes"), "minutes", 100),
    ],
)
def test_runs_are_compared_by_the_budget_that_they_share(
    rate, made, budget, flags, unit, slow_samples
):
    made("fast", 60, seed=1, **budget), made("slow", 240, seed=2, **budget)
    found = rate("fast@1", "slow@1", "--group-by", "seed", *flags)
    samples = {group["label"]: group["samples"] for group in found["groups"]}
    assert (found["x"], samples) == (unit, {"seed=1": 400, "seed=2": slow_samples})


def test_a_label_tells_a_settings_history_whatever_its_kind(made):
    rates = {"a": 0.006, "b": 0.006, "c": None, "d": [1, 2], "e": {"start": 1, "end": 2}}
    runs = [made(name, optimizer={"lr": lr, "decay": 0}) for name, lr in rates.items()]
    changes = [
        (5, "optimizer.lr", None, 0.002),
        (7, "seed", 1, 2),
        (9, "optimizer.lr", 0.002, 0.006),
    ]
    lines = [
        json.dumps(
            {"format_version": 1, "seconds": at, "samples": at, "key": k, "old": old, "new": new}
        )
        for at, k, old, new in changes
    ]
    (runs[0] / "changes.jsonl").write_text(
        "\ufeff" + "\r\n\r\n".join([*lines, lines[0][:30]]), "utf-8"
    )
    assert list(group_runs(runs, "optimizer")) == [
        "optimizer.lr=None, then optimizer.lr=0.002, then optimizer.lr=0.006",
        "optimizer.lr=0.006",
        "optimizer.lr=None",
        "optimizer.lr=[1, 2]",
        "optimizer.lr.end=2 optimizer.lr.start=1",
    ]


def test_runs_whose_plans_chose_other_towers_are_no_seeds_of_one_recipe(made):
    runs = [
        made(name, tower={"channels": n}, size=4)
        for name, n in zip("abc", (16, 24, 16), strict=True)
    ]
    expected = {"size=4 model.channels=16": runs[::2], "size=4 model.channels=24": runs[1:2]}
    assert group_runs(runs, "size") == expected


def test_a_plot_draws_seeds_as_one_recipe_and_writes_its_numbers_beside_it(rate, made, tmp_path):
    for name, seconds, lr, seed in ("a", 60, 1, 1), ("b", 120, 1, 2), ("c", 60, 2, 1):
        made(name, seconds, seed=seed, optimizer={"lr": lr})
    found = rate("a@1", "b@1", "c@1", "--plot", "elo.svg", "--csv", "elo.csv")
    rows = [*csv.DictReader((tmp_path / "elo.svg.csv").read_text().splitlines())]
    assert [(row["recipe"], row["runs"], row["minutes"]) for row in rows] == [
        (f"optimizer.lr={lr}", runs, minutes)
        for lr, runs in ((1, "2"), (2, "1"))
        for minutes in ("0", "1.0")
    ]
    start, end = (player["elo"] for player in found["players"][1:3])
    assert float(rows[1]["elo"]) == pytest.approx((end + (start + end) / 2) / 2, abs=0.2)
    widths = [float(row["elo_high"]) - float(row["elo_low"]) for row in rows]
    assert widths[1] > widths[0]  # At the start the seeds agree.
    assert (tmp_path / "elo.csv").read_text().startswith("player,elo,")
