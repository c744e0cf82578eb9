import json
import math

import pytest
from tiny import contents

from gonnect.records import read_record


def test_json_is_one_object_from_as_side(cli):
    status, out, _ = cli(
        "match", "rave@200", "random", "--size", 5, "--games", 21, "--json", "--seed", 1
    )
    result = json.loads(out)
    assert (status, result["games"]) == (0, 21)
    assert result["wins"] == 21 - result["losses"] - result["draws"] >= 18
    assert 0 < result["elo_low"] < result["elo"] < (result["elo_high"] or math.inf)
    assert sum(tally["wins"] for tally in result["by_colour"].values()) == result["wins"]


def test_sprt_takes_a_negative_bound(cli):
    status, out, _ = cli("match", "random", "rave@50", "--size", 4, "--sprt", "-50,50", "--seed", 1)
    assert (status, "the lead is -50 Elo rather than +50" in out) == (0, True)


def test_records_credit_the_players_after_a_swap_and_replace_nothing(cli, tmp_path):
    command = "match", "rave@100", "uct@20", "--size", 4, "--games", 10, "--swap", "--json"
    wins = sum(json.loads(cli(*command, "--sgf", tmp_path, "--seed", n)[1])["wins"] for n in (1, 2))
    records = list(map(read_record, tmp_path.iterdir()))
    assert len(records) == 20
    assert any(record.board.swapped for record in records)
    winners = [getattr(record, record.board.winner) for record in records if record.board.winner]
    assert winners.count("rave@100") == wins


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random random --games 0", "1 to 1000000 games"),
        ("random random --size 2", "sizes 3 to 19"),
        ("random absent.onnx", "no bot"),
        ("random random --sprt 10,0", "LO must be below HI"),
        ("random random --sprt 10", "two Elo figures"),
        ("random rave@many", "after @"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(cli, tmp_path, arguments, cause):
    status, out, err = cli("match", *arguments.split(), "--sgf", tmp_path / "games")
    assert (status, out, cause in err, contents(tmp_path)) == (2, "", True, {})
