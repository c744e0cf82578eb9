import csv
import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gonnect.evaluation.rating import ledger
from gonnect.games import load_game
from gonnect.players import load_player
from gonnect.players.player import Forfeit, Resignation
from gonnect.players.rollouts import RolloutPlayer
from gonnect.runs import Run


def test_players_are_ranked_on_the_baselines_scale(rate):
    rows = rate("uct@5", "rave@200")["players"]
    assert [row["player"] for row in rows] == ["random", "uct@5", "rave@200"]
    assert (rows[0]["elo"], rows[0]["elo_high"]) == (0, 0)
    assert rows[1]["elo"] < rows[2]["elo_low"]


def test_a_rated_run_has_a_best_checkpoint_and_a_curve(rate, cli, run, tmp_path):
    assert "gonnect rate" in cli("export", f"{run}:best", "best.onnx")[2]
    rows = rate(f"{run}@2")["players"][1:]
    assert cli("export", f"{run}:best", "best.onnx")[0] == 0
    best = Run(run).checkpoints()[max(range(len(rows)), key=lambda n: (rows[n]["elo"], n))]
    assert (tmp_path / "best.onnx").read_bytes() == (best / "bot.onnx").read_bytes()
    curve = EventAccumulator(str(run / "tensorboard" / "rate")).Reload().Scalars("rating/elo")
    assert [point.value for point in curve] == pytest.approx([row["elo"] for row in rows], abs=0.1)


def test_results_are_kept_by_content(rate, run):
    first = rate(f"{run}@2")
    moved = rate(f"{shutil.move(run, 'elsewhere')}@2")
    assert (first["new_games"] > 0, moved["new_games"]) == (True, 0)
    assert [row["elo"] for row in moved["players"]] == [row["elo"] for row in first["players"]]
    assert rate("elsewhere@2", "--size", 3)["new_games"] > 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_survive_an_editor_and_a_line_cut_short(rate, tmp_path, encoding):
    first, path = rate("uct@5"), tmp_path / "results.jsonl"
    text = path.read_text().strip().replace("\n", "\r\n\r\n")
    path.write_bytes(f"{text}\r\n{text[:30]}".encode(encoding))
    assert rate("uct@5") == first | {"new_games": 0}
    assert rate("uct@5", "uct@9")["new_games"] > 0
    assert rate("uct@5", "uct@9")["new_games"] == 0


def test_results_count_only_for_the_same_openings_search_and_rules(rate, monkeypatch):
    def is_new(*arguments):
        return rate("builtin@1", "--games", 4, *arguments)["new_games"] > 0

    assert [is_new(), is_new("--openings", "EVEN")] == [True, False]
    assert [is_new("--openings", "random"), is_new("--swap")] == [True, True]
    monkeypatch.setattr("gonnect.players.style.SEARCH_VERSION", 2)
    assert [is_new(), is_new()] == [True, False]
    monkeypatch.setitem(vars(load_game(size=4)), "version", "changed")
    assert is_new()


def test_an_outside_engines_results_are_never_kept(rate):
    engine = f"gtp:{shlex.join([sys.executable, '-m', 'gonnect', 'gtp', 'uct@2'])}"
    line = {"format_version": 1, "game": "gonnect", "size": 4, "swap": False, "a": "random"}
    Path("results.jsonl").write_text(stored := json.dumps(line | {"b": engine, "pair_scores": [1]}))
    found = rate(engine, "--games", 4, "--openings", "random")
    assert (found["games"], found["new_games"], Path("results.jsonl").read_text()) == (4, 4, stored)


def test_the_results_of_earlier_releases_count_as_those_of_random_openings(rate):
    style = "c=1.1,fpu=0.38,sharpness=0.48,variety=0.02,temperature=0,exact=0,caution=0.6"
    bot = f"{load_player().file.checksum[:16]}@20,{style},focus=0.2,merge=1"
    line = {"format_version": 1, "game": "gonnect", "size": 4, "swap": False, "a": "random"}
    Path("results.jsonl").write_text(json.dumps(line | {"b": bot, "pair_scores": [0, 0.5] * 20}))
    found = rate("builtin@20", "--openings", "random")
    assert (found["games"], found["new_games"], found["players"][1]["elo"]) == (80, 0, 190.8)
    assert rate("builtin@20", "--games", 4)["games"] == 4


def test_each_run_has_its_best_beside_a_stronger_player(rate, cli, run):
    found = rate(f"{run}@1", "builtin@8", "--games", 24)
    _, *own, builtin = found["players"]
    assert max(row["chance_of_best_in_run"] for row in own) >= 1 / len(own)
    assert (found["best"], builtin["chance_of_best_in_run"]) == ("builtin@8", None)
    assert found["best_of_runs"][str(run)] in [row["player"] for row in own]
    assert max(row["games"] for row in found["players"]) == 24


def test_a_sweep_has_an_open_top_in_every_output(rate, tmp_path):
    _, swept = rate("rave@300", "--size", 6, "--csv", "t.csv", "--plot", "p.svg")["players"]
    assert (swept["elo_low"] < swept["elo"], swept["elo_high"]) == (True, None)
    assert list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))[1]["elo_high"] == ""


@pytest.mark.parametrize(("reason", "forfeits"), [(Forfeit, 64), (Resignation, 0)])
def test_forfeits_lose_and_are_counted_but_never_kept(rate, cli, monkeypatch, reason, forfeits):
    def give_up(player, board, budget=None):
        raise reason("no")

    monkeypatch.setattr(RolloutPlayer, "choose", give_up)
    first, second = rate("uct@5"), rate("uct@5")
    assert (first["best"], first["forfeits"], second["new_games"]) == ("random", forfeits, forfeits)
    match = json.loads(cli("match", "random", "uct@5", "--games", 64, "--json")[1])
    assert (match["wins"], match["forfeits"], match["elo_high"]) == (64, forfeits, None)


def test_a_cache_that_cannot_be_written_costs_one_warning(cli, tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setattr(ledger, "user_cache_path", lambda name: tmp_path / "home" / name)
    status, out, err = cli("rate", "uct@2", "random", "--size", 3, "--precision", 900)
    assert (status, "The best is" in out, err.count("with --results")) == (0, True, 1)


def test_a_name_like_a_formula_stays_text(rate, run, tmp_path):
    shutil.copy(run / "bot.onnx", "=1+1$.onnx")
    rate("=1+1$.onnx@2", "--csv", "table.csv", "--plot", "plot.svg")
    rows = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert [row["player"] for row in rows] == ["random", "'=1+1$.onnx@2"]


def test_the_table_says_who_is_best_and_by_how_much(rate, cli):
    status, out, _ = cli("rate", "random", "--size", 4, "--results", "r", "--games", 64)
    assert status == 0
    assert "The best is rave@100.\nIt leads random by +" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random", "different players"),
        ("uct@5 --swap --openings even", "open for themselves"),
        ("absent", "no bot"),
        ("run --group-by colour", "no such setting"),
        ("uct@5 --group-by seed", "compares runs"),
        ("uct@5 --plot plot.doc", ".png"),
        ("uct@5 --csv absent/table.csv", "no folder"),
        ("uct@5 --results run/config.yaml", "not a file of results"),
    ],
)
def test_bad_input_is_refused_before_any_game(rate, run, tmp_path, arguments, cause):
    status, err = rate(*arguments.split())
    assert (status, cause in err, (tmp_path / "results.jsonl").exists()) == (2, True, False)
