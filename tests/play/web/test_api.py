import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect import Board
from gonnect.play.web import trees, views
from gonnect.play.web.levels import LEVELS

ROUTES = "replay", "play", "reply", "hint", "analyse", "review", "write"


def game(moves="", size=5, **fields):
    return {"size": size, "moves": moves.split(), **fields}


@pytest.fixture(scope="module")
def ask(client):
    def post(route, status=200, **message):
        response = client.post(f"api/{route}", content=json.dumps(message))
        assert response.status_code == status, response.text
        return response.json()

    return post


@settings(max_examples=25)
@given(st.integers(3, 6), st.integers(0, 10_000))
def test_the_steps_of_a_game_add_up_to_its_position(size, seed):
    board, random = Board(size), np.random.default_rng(seed)
    while not board.is_over:
        board.play(random.choice(board.legal_moves()))
    steps, stones = views.whole_game(board)["steps"], {}
    for step in steps:
        stones = {p: c for p, c in (stones | step["placed"]).items() if p not in step["captured"]}
    assert stones == {p: c for c in ("black", "white") for p in board.stones(c)}
    assert (steps[-1]["winner"], steps[-1]["chain"]) == (board.winner, board.winning_chain())


def test_the_geometry_puts_row_one_at_the_bottom_and_skips_i(ask):
    geometry = ask("replay", game=game(size=13))["geometry"]
    assert geometry["rows"][-1][0] == {"name": "A1", "x": 0, "y": 12}
    assert geometry["rows"][0][8]["name"] == "J13"
    assert len(geometry["links"]) == 2 * 13 * 12
    assert sorted(geometry["stars"]) == ["D10", "D4", "G7", "K10", "K4"]


def test_the_config_has_the_rules_in_words_with_swap(client):
    about = client.get("api/config").json()["about"]
    assert {"Ko", "Swap"} <= set(about["rules"]) and "no-move" in about["endings"]


@pytest.mark.parametrize(
    ("moves", "move", "rule"),
    [
        ("C3", "C3", "occupied"),
        ("A2 E5 B1", "A1", "suicide"),
        ("A2 B2 B1 C1 E5 A1", "B1", "ko"),
        ("C3 D4", "swap", "second move"),
        ("", "pass", "no passing"),
    ],
)
def test_an_illegal_move_is_answered_with_its_rule(ask, moves, move, rule):
    assert rule in ask("play", game=game(moves, swap=True), move=move)["illegal"]


@pytest.mark.parametrize("level", [level.key for level in LEVELS[::2]])
def test_every_level_takes_a_win_in_one(ask, level):
    step = ask("reply", game=game("A1 C1 A2 C2", 3), level=level)["step"]
    assert (step["move"], step["winner"], step["chain"]) == ("A3", "black", ["A1", "A2", "A3"])


def test_a_seed_gives_the_same_reply_whatever_was_asked_between(ask):
    first = ask("reply", game=game("C3 B2"), level="casual")
    ask("analyse", game=game("C3 B2"), milliseconds=20)
    assert all(ask("reply", game=game("C3 B2"), level="casual") == first for _ in range(5))


def test_analysis_gives_blacks_value_and_each_moves_value_for_the_mover(ask):
    found = ask("analyse", game=game("A1 C1 B2 C2 B1", 3), milliseconds=50)
    assert (found["value"], found["best"], found["proven"]) == (-1, "C3", True)
    assert (found["candidates"][0]["move"], found["candidates"][0]["value"]) == ("C3", 1)


def test_a_review_fills_in_values_a_few_at_a_time_and_finds_the_missed_win(ask):
    played = game("A1 E1 A2 E2 A3 E3 A4 E4 C3 E5")
    values = [None] * 11
    for expected in 8, 3:
        found = ask("review", game=played, values=values)
        assert len(found["positions"]) == expected
        for made, position in found["positions"].items():
            values[int(made)] = position["value"]
    assert values[8:] == [1, -1, -1]
    assert found["positions"]["8"]["best"] == "A5"
    assert found["mistakes"]["9"] == {"number": 9, "loss": 1, "verdict": "blunder"}


def test_a_move_list_is_read_with_the_size_and_lettering_asked_for(client):
    loaded = client.post("api/open?size=11&lettering=with-i", content="j7").json()["record"]
    assert (loaded["size"], loaded["nodes"][1]["move"]) == (11, "K7")


def test_a_tree_is_opened_with_a_step_for_each_move_and_written_again(ask, client):
    text = "(;FF[4]AP[gonnect-zero:1]CA[UTF-8]GM[1]RU[Gonnect]SZ[5];B[aa];XY[z](;W[bb])(;W[cc]))\n"
    record = client.post("api/open", content=text).json()["record"]
    placed = [node.get("step", {}).get("placed") for node in record["nodes"]]
    assert placed == [{}, {"A5": "black"}, None, {"B4": "white"}, {"C3": "white"}]
    assert ask("write", game=record)["sgf"].replace("\n", "") == text.strip()


def test_a_tree_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(trees, "MAX_NODES", 2)
    assert "over 2 nodes" in client.post("api/open", content="(;SZ[5];B[aa];W[bb])").json()["error"]


def test_ownership_is_blacks_whoever_is_to_move(ask):
    walls = {"black": ["B2", "B3", "B4"], "white": ["F4", "F5", "F6"]}
    for turn in walls:
        found = ask("analyse", game=game(size=7, setup=walls | {"turn": turn}), milliseconds=1)
        assert found["ownership"]["B3"] > 0 > found["ownership"]["F5"]


@pytest.mark.parametrize(
    ("route", "message", "cause"),
    [
        ("replay", {}, "game=None is not allowed"),
        ("replay", {"game": game(size=True)}, "size=True is not allowed"),
        ("replay", {"game": game(size=20)}, "sizes 3 to 19"),
        ("replay", {"game": game("C3 C3")}, "move 2: C3 is illegal"),
        ("replay", {"game": {"moves": [3]}}, "moves.0=3 is not allowed"),
        ("replay", {"game": {"game": "chess"}}, "only for gonnect"),
        ("write", {"game": {"game": "mine.py"}}, "only for gonnect"),
        ("replay", {"game": {"setup": {"black": ["A1"], "white": ["A2", "B1"]}}}, "cannot stand"),
        ("reply", {"game": game(), "level": "god"}, "beginner, beginner-2"),
        ("hint", {"game": game("A1 C1 A2 C2 A3", 3)}, "the game is over"),
        ("analyse", {"game": game(), "milliseconds": 30_001}, "from 1 to 30000"),
        ("review", {"game": game("C3"), "values": [0]}, "2 items"),
        ("review", {"game": game(), "values": [float("nan")]}, "values.0=nan is not allowed"),
    ],
)
def test_a_malformed_request_is_refused_with_its_cause(ask, route, message, cause):
    assert cause in ask(route, 400, **message)["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 90_000, b"9" * 9000])
def test_a_body_that_is_no_json_object_is_refused(client, body):
    response = client.post("api/play", content=body)
    assert response.status_code == 400 and "JSON" in response.json()["error"]


def test_a_deeply_nested_record_does_not_crash(client):
    assert client.post("api/open", content=b"(;" * 100_000).status_code in (200, 400)
    assert client.get("api/config").status_code == 200


anything = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 6) | st.sampled_from(["A1", "swap", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3),
)
games = st.dictionaries(st.sampled_from(["game", "size", "swap", "setup", "moves"]), anything)
fields = "move level milliseconds values pick"


@settings(max_examples=150)
@given(st.sampled_from(ROUTES), games, st.dictionaries(st.sampled_from(fields.split()), anything))
def test_no_request_makes_the_server_fail(client, route, sent, rest):
    if route == "hint":
        sent["moves"] = [None]  # A sound one would think for a second.
    response = client.post(f"api/{route}", content=json.dumps({"game": sent, **rest}))
    assert response.status_code == (400 if "error" in response.json() else 200)
