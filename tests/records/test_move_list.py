import json

import pytest

from gonnect import BadInput
from gonnect.records import parse_record, read_record


@pytest.mark.parametrize(
    "text",
    [
        "G7 swap F8 C11",
        "g7,SWAP,f8,c11",
        "\ufeff\r\ng7;\r\n\r\nswap-sides;\r\nf8;\r\nc11;\r\n",
        "1. G7 2. swap 3. F8 4. C11",
        "1.g7 swap\r2.f8 c11",
        "1)\tG7\n2)\tSwap\n3)\tF8\n4)\tC11",
        "#1 G7\n#2 swap\n#3 F8\n#4 C11",
        "B G7\nW swap\nW F8\nB C11",
        "Black: G7\nWhite: swap\nWhite: F8\nBlack: C11",
        '["G7", "swap", "F8", "C11"]',
        "Gonnect with swap, 5 March 2024\n\nMoves: G7 swap {of course} F8! C11? # instead of D10",
        "number,colour,move\n0,black,G7\n1,white,swap\n2,white,F8\n3,black,C11",
        "boardsize 13\nclear_board\nplay b G7\nplay w swap\nplay w F8\nplay b C11",
        "Ｇ７\u3000swap\xa0Ｆ８，Ｃ１１",
        "G7 swap F8 C11 pass pass",
    ],
)
def test_ways_to_type_a_list_give_the_same_game(text):
    assert parse_record(text.encode()).board.moves == ["G7", "swap", "F8", "C11"]


def test_a_heading_gives_the_size_and_the_players():
    record = parse_record('[Size "9"]\nBlack: Ann <b>\n[White "Bob"]\n1. E5 D4 0-1', game="gonnect")
    assert (record.board.size, record.black, record.white) == (9, "Ann <b>", "Bob")
    assert (record.result, record.notices) == ("W+", [])
    assert parse_record("Gonnect 7x7\nA1").board.size == 7


def test_an_assumed_size_is_announced():
    assert "taken as 13" in parse_record("A1").notices[0]
    assert parse_record("A1", size=5, game="gonnect").notices == []


def test_the_player_to_move_is_the_one_who_resigns():
    assert parse_record("G7 swap resign").result == "B+R"
    assert parse_record("G7 F8 resigns").result == "W+R"


def test_swap_pieces_exchanges_the_letter_and_the_number():
    assert parse_record("C2 swap-pieces F8").board.moves == ["B3", "swap", "F8"]


def test_an_i_settles_the_lettering():
    record = parse_record("j7 i3 m13", size=13)
    assert record.board.moves == ["K7", "J3", "N13"]
    assert "including I" in record.notices[0]


def test_where_both_letterings_are_legal_it_says_which_it_used_and_how_to_choose():
    record = parse_record("j7 g7", size=13)
    assert record.board.moves == ["J7", "G7"]
    assert "--lettering with-i" in record.notices[0]
    chosen = parse_record("j7 g7", size=13, game="gonnect", lettering="with-i")
    assert (chosen.board.moves, chosen.notices) == (["K7", "G7"], [])


def test_a_list_that_is_legal_only_with_i_is_read_so_and_says_why():
    assert parse_record("n7 j7", size=13, game="gonnect").notices == []
    record = parse_record("j1 a1 h2 a2 g1 h1", size=13)
    assert record.board.moves == ["K1", "A1", "H2", "A2", "G1", "H1"]
    assert "move 6: H1 is illegal: suicide" in record.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("G7 F8\nG7", "move 3: G7 is illegal"),
        ("i7 j7 j7", "move 3: K7 is illegal"),
        ("i7 n7", "move 2: N7 is not on a board"),
        ("G7 F8\nFF9", "move 3, on line 2: 'ff9' is not a move"),
        ("GG7\nF8", "move 1, on line 1"),
        ("swap\nF8", "move 1: swap is illegal"),
        ("#N/A,G7\n2,F8", "move 1, on line 1"),
        ("1. G7\n2. F8\n4. C3", "jump from 2 to 4"),
        ("B G7 W", "move 2 is cut short"),
        ("G7 G14", "move 2: G14 is not on a board of size 13"),
        ("Game: Go\nG7", "record of Go, not of Gonnect"),
        ("Chess, 8x8\ne4 e5", "record of Chess"),
        ("Dear Ann, how are you?", "neither SGF nor a list of moves"),
        pytest.param("A1 " * 100_001, "more than 100,000 words", id="endless"),
        pytest.param("A1 " + "*" * 500_001, "more than 500,000 signs", id="all punctuation"),
    ],
)
def test_a_faulty_list_is_refused_with_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse_record(text)


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match=r"cannot read .*absent\.txt"):
        read_record(tmp_path / "absent.txt")


def test_recorded_games_of_every_size_are_read_to_their_known_winner(shared_data):
    lines = (shared_data / "gonnect-games.jsonl").read_text().splitlines()
    for game in map(json.loads, lines[::5]):
        board = parse_record(" ".join(game["moves"]), size=game["size"]).board
        assert (board.moves, board.winner) == (game["moves"], game["winner"])


def test_a_long_run_of_moves_that_ends_badly_is_read_only_once():
    with pytest.raises(BadInput, match="neither SGF nor a list"):
        parse_record("Game: *Star\nSize: 3\n" + "*10" * 20_000 + "x")
