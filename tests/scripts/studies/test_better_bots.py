import sys

import pytest
from better_bots import main, turns


def test_few_minutes_go_to_the_top_of_the_list_and_many_to_every_game():
    games = ["y", "iris", "hex", "gonnect"]
    assert [game for game, _ in turns(10, games)] == ["gonnect", "hex"]
    assert dict(turns(1170, games)) == {"gonnect": 700, "hex": 400, "iris": 50, "y": 20}


@pytest.mark.slow
def test_a_bot_that_has_not_improved_is_not_kept(tmp_path, monkeypatch, capsys):
    brief = "--minutes", "0.01", "--pairs", "2", "--visits", "2"
    monkeypatch.setattr(sys, "argv", ["better_bots.py", str(tmp_path), "y", *brief])
    main()
    assert "No clear gain" in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["y"]
