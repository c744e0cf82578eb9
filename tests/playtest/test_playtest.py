import json

import numpy as np
import pytest

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.inference.bot_file import BotInfo
from gonnect.playtest.evidence import STRENGTHS, Evidence, Played
from gonnect.playtest.figures import Report
from gonnect.playtest.mirror import mirrors_of
from gonnect.playtest.page import page_of


def test_it_finds_hexs_winner_keeps_its_work_and_goes_on(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = "playtest", "--samples", 12000, "--threads", 1, "--sizes", 3, "--games"

    status, out, err = cli(*command, 12, "hex", "--json", "--html", "report.html")
    assert status == 0, err
    [found] = json.loads(out)
    assert (found["game"], found["size"], found["games"], found["draw_share"]) == ("hex", 3, 12, 0)
    assert found["opener_share_low"] > 0.5 > found["opener_share_with_swap"]
    assert (found["exact"]["value"], found["exact"]["value_with_swap"]) == (1, -1)
    assert found["first_moves"]["B2"] > 0.5 > found["first_moves"]["A1"]
    assert (
        "It is proved that without swap the opener wins" in (tmp_path / "report.html").read_text()
    )

    [kept] = tmp_path.glob("playtests/*.json")
    before = Evidence.model_validate_json(kept.read_text())
    status, out, _ = cli(*command, 14, "hex")
    after = Evidence.model_validate_json(kept.read_text())
    assert status == 0 and "Hex, 3x3" in out
    assert after.strongest[:12] == before.strongest and len(after.strongest) == 14


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hex", "chess"], "no game 'chess'"),
        (["hex", "onyx", "--sizes", "5"], "onyx is played on sizes 4, 6"),
        (["hex", "--sizes", "5,x"], "not a whole number"),
        (["hex", "--html", "report.txt"], "html"),
    ],
)
def test_bad_input_ends_before_any_work(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("playtest", *arguments)
    assert status == 2 and cause in err and not [*tmp_path.iterdir()]


def test_hex_has_three_mirrors_and_pex_none():
    names = [mirror.name for mirror in mirrors_of(load_game("hex", 4))]
    assert len(names) == 3 and "the half turn that answers A1 with D4" in names
    [turn] = (mirror for mirror in mirrors_of(load_game("hex", 4)) if "half" in mirror.name)
    board = Board(4, "hex", swap=False)
    board.play("B1")
    assert turn.choose(board) == "C4"
    assert mirrors_of(load_game("pex", 4)) == []


@pytest.mark.parametrize("name", ["gonnect", "nex", "unlur", "side-stitch", "slither"])
def test_a_mirror_plays_any_game_to_its_end(name):
    game = load_game(name, load_game(name).sizes[0])
    mirror = mirrors_of(game)[0]
    match = play_match(mirror, load_player("random"), game, 2, openings=[Board(game=game)], seed=0)
    assert [played.forfeit for played in match.games] == [None, None]


def report_of(label="Hex", **scores):
    """Of a sound game, but for these lists of scores."""

    def games(kind, usual):
        each = enumerate(np.resize(scores.get(kind, usual), 100).tolist())
        return [Played(score, "connection", "B2 A1 B1 A2 B3") for _, score in each]

    evidence = Evidence(
        bot="",
        plain={n: games("plain" if n == STRENGTHS[-1] else "weak", [1, 0]) for n in STRENGTHS},
        with_swap={n: games("with_swap", [1, 0]) for n in STRENGTHS},
        openings={"A1": games("opening", [1, 0])},
        mirrors={"a mirror": games("mirror", [0])},
        depth=games("depth", [1, 1, 1, 0]),
        yardstick=games("yardstick", [1]),
        first_moves={"A1": 0.5},
        courses=[[0.5, 0.7, 0.55, 0.3, 0.45, 1]] * 2,
    )
    info = BotInfo("hex", [], {}, [3], {"seconds": 1, "samples": 1})
    return Report(label, load_game("hex", 3), info, evidence)


@pytest.mark.parametrize(
    ("scores", "flaws"),
    [
        ({}, []),
        ({"plain": [1], "with_swap": [1]}, []),
        (
            {"plain": [0]},
            ["the second player wins: the opener scores 0% (0% to 4%). That advantage"],
        ),
        ({"with_swap": [0, 0, 0, 0, 1]}, ["With swap, the second player wins"]),
        ({"plain": [1, 0.5, 0, 0.5]}, ["50% (40% to 60%) of games are drawn"]),
        ({"mirror": [0, 1]}, ["Copying the opponent wins, as the second player, by a mirror"]),
        ({"opening": [1]}, ["so no opening is fair"]),
        ({"depth": [1, 0]}, ["More search gains almost nothing"]),
    ],
)
def test_each_flaw_is_named(scores, flaws):
    found = report_of(**scores).as_json()["flaws"]
    assert len(found) == len(flaws) and all(map(str.__contains__, found, flaws))


def test_the_figures_are_those_worked_out_by_hand():
    found = report_of().as_json()
    assert found["depth"] == pytest.approx(400 * np.log10(3) / 3)
    assert (found["lead_changes"], found["mean_moves"], found["opener_share"]) == (2, 5, 0.5)


def test_it_says_when_its_bot_is_too_weak():
    def doubts(**scores):
        return " ".join(report_of(**scores).doubts)

    assert "stronger than rave" not in doubts() and "otherwise than the map" not in doubts()
    assert "not clearly stronger than rave@1000" in doubts(yardstick=[1, 0])
    assert "otherwise than the map" in doubts(opening=[1])
    assert "misjudges when to swap" in doubts(with_swap=[1, 1, 0]) and "swap" not in doubts()
    assert "Only 1 of 100 games differ" in doubts()


def test_a_files_name_stays_text_on_the_page():
    assert "<b>mine" not in page_of([report_of("<b>mine.yaml")])
