"""With no player named, every door takes the strongest one for its board."""

import io
import json
import re

import httpx
import pytest

from gonnect.games import load_game
from gonnect.play.web.server import Server
from gonnect.players import default_player, defaults
from gonnect.players.locate import has_shipped_bot, shipped_bot

BOT, ROLLOUTS = "builtin:hex@200", "rave@10000"


@pytest.fixture
def outplayed(monkeypatch):
    monkeypatch.setattr(defaults, "_outplayed_from", lambda: {"hex": 5})


def test_it_is_the_shipped_bot_if_there_is_one():
    players = [*map(default_player, ("gonnect", "nex", "clumps"))]
    assert players == ["builtin", "builtin:nex", ROLLOUTS]


def test_the_table_of_outplayed_bots_agrees_with_their_scores_and_names_real_boards():
    folder = shipped_bot("gonnect").parent
    page = (folder / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `builtin:(.+)` \| (\d+) \|.* (\d+)/(\d+) \|", page, re.MULTILINE)
    assert len(rows) == len([*folder.glob("*.onnx")])
    for game, size, wins, games in rows:
        assert (default_player(game, int(size)) == ROLLOUTS) == (2 * int(wins) < int(games))
    for game, size in defaults._outplayed_from().items():
        assert has_shipped_bot(game) and size in load_game(game).sizes
        assert default_player(game, size) == ROLLOUTS


@pytest.mark.parametrize(("size", "player"), [(4, BOT), (5, ROLLOUTS), (6, ROLLOUTS)])
def test_the_commands_follow_the_board(outplayed, cli, monkeypatch, tmp_path, size, player):
    board, record = ("--game", "hex", "--size", size), tmp_path / "game.sgf"
    record.write_text(f"(;FF[4]GM[11]SZ[{size}];B[a1];W[b2])")
    for command in ("openings", *board), ("analyze", record):
        assert json.loads(cli(*command, "--json")[1])["player"] == player
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert f"against {player}" in cli("play", "--load", record)[1]


def test_gtp_changes_player_with_the_board(outplayed, cli, monkeypatch):
    asks = [f"boardsize {size}\nknown_command lz-genmove_analyze\n" for size in (4, 5, 4)]
    typed = "".join([*asks, "genmove b\n"]).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
    status, out, _ = cli("gtp", "--game", "hex", "--ponder")
    assert status == 0
    assert [word for word in out.split() if word in ("true", "false")] == ["true", "false", "true"]


@pytest.mark.parametrize(
    ("arguments", "has_network"),
    [((), [True, False]), (("--game", "hex"), [True, False]), (("builtin:hex",), [True, True])],
)
def test_the_page_changes_player_with_the_board(
    outplayed, cli, monkeypatch, arguments, has_network
):
    found = {}

    def serve_once(server):
        monkeypatch.setattr(Server, "serve_until_interrupted", serve)
        with (
            server.in_background() as url,
            httpx.Client(base_url=url, params={"game": "hex"}, trust_env=False, timeout=90) as page,
        ):
            found["caveats"] = page.get("api/config").json()["caveats"]
            for size in 4, 5:
                asked = {"game": {"size": size, "moves": []}, "milliseconds": 5}
                found[size] = page.post("api/analyse", json=asked).json()["ownership"]

    serve = Server.serve_until_interrupted
    monkeypatch.setattr(Server, "serve_until_interrupted", serve_once)
    assert cli("serve", *arguments, "--port", 0)[0] == 0
    assert [found[size] is not None for size in (4, 5)] == has_network
    assert ["Rollout" not in found["caveats"].get(size, "") for size in "45"] == has_network
