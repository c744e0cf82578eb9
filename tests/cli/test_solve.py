import json
import shlex
from pathlib import Path

import pytest


def test_json_gives_the_value_and_each_moves(cli):
    status, out, _ = cli("solve", "--size", 3, "--moves", "a1, b3, c3, a2, b2, b1", "--json")
    answer = json.loads(out)
    assert (status, answer["value"], answer["moves"]) == (0, 0, {"A3": 0, "C2": -1, "C1": -1})


def test_the_answer_is_drawn_on_the_board(cli):
    out = cli("solve", "--size", 3, "--moves", "A1 B3 C3 A2 B2 B1")[1]
    assert out.splitlines()[0].split() == ["3", "D", "O", "X"]
    assert "Black is to move, and draws." in out


def test_swap_is_off_unless_asked_for(cli):
    assert json.loads(cli("solve", "--size", 3, "--json")[1])["value"] == 1
    assert json.loads(cli("solve", "--size", 3, "--json", "--swap")[1])["value"] == -1


def test_a_record_may_set_the_position_up(cli, tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[3]AB[ba][bb]AW[aa]PL[B])")
    assert json.loads(cli("solve", "--record", tmp_path / "a.sgf", "--json")[1])["moves"]["B1"] == 1


def test_past_a_limit_it_says_unknown_and_which_limit(cli):
    status, out, _ = cli("solve", "--size", 6, "--memory", 1, "--json")
    assert (status, json.loads(out)["value"], json.loads(out)["limit"]) == (0, None, "memory")
    out = cli("solve", "--size", 9, "--seconds", 0.01, "--score", "random")[1]
    assert "the value is unknown" in out
    assert "score of random is unknown" in out
    assert "raise --seconds" in out


def test_a_seed_gives_the_same_score_again(cli):
    command = "solve", "--size", 3, "--score", "random", "--positions", 100, "--seed", 1
    score = json.loads(cli(*command, "--json")[1])["score"]
    assert score["share_low"] < score["share"] == score["kept"] / 100 < score["share_high"] < 1
    assert f"keeps the win in {score['kept']} of 100" in cli(*command)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--moves", "B2 B2"], "move 2: B2 is illegal"),
        (["--moves", "E5"], "not on a board of size 4"),
        (["--size", 2], "out of range"),
        (["--seconds", "nan"], "not a number of seconds"),
        (["--size", 3, "--moves", "B2 A1 B1 A3 B3", "--score", "random"], "too few won positions"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    status, out, err = cli("solve", *arguments)
    assert (status, out, cause in err) == (2, "", True)


def test_the_manuals_first_example_is_what_is_printed(cli):
    page = (Path(__file__).parents[2] / "docs" / "solver.md").read_text(encoding="utf-8")
    command, *shown = page.split("```")[1].strip().splitlines()
    printed = cli(*shlex.split(command)[2:])[1]
    assert [line.rstrip() for line in printed.splitlines()] == shown
