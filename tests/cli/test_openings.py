import json

import pytest


def test_every_first_move_gets_blacks_chances(cli, tmp_path):
    plot = tmp_path / "map.SVG"
    status, out, _ = cli("openings", "rave@200", "--size", 5, "--seed", 1, "--json", "--plot", plot)
    answer = json.loads(out)
    chances = answer["chances"]
    assert (status, len(chances)) == (0, 25)
    assert chances["A1"] == chances["E5"] < chances["C3"]
    assert abs(answer["fairest"][0]["chances"] - 0.5) == min(abs(c - 0.5) for c in chances.values())
    assert b"<svg" in plot.read_bytes()


def test_the_terminal_shows_the_map_and_the_fairest_openings(cli):
    out = cli("openings", "builtin@2", "--size", 5)[1]
    assert "A   B   C   D   E" in out
    assert "Fairest openings under swap" in out


def test_replies_are_for_white_and_come_with_advice_on_swap(cli):
    out = cli("openings", "rave@300", "--size", 3, "--moves", "b2", "--seed", 1)[1]
    assert "White's winning chances (%) after each reply to B2" in out
    assert "should swap" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random"], "does not evaluate positions"),
        (["rave@5", "--plot", "map.txt"], "end its name in .png"),
        (["rave@5", "--size", 3, "--moves", "B2 A1 B1 A3 B3"], "the game is over"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    status, out, err = cli("openings", *arguments)
    assert (status, out, cause in err) == (2, "", True)
