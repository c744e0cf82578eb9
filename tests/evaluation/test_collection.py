"""The doors through which many games come: each splits a file alike, and passes notices on."""

import json

import pytest

import gonnect
from gonnect import BadInput
from gonnect.evaluation.collection import Collection
from gonnect.records import MAX_BYTES

SGF = "(;GM[11]SZ[5];B[{}];W[e5])"
JSON = '{{"game": "hex", "size": 5, "moves": ["{}", "e5"]}}'
T1 = "1\nAnn\nBo\n8\n8\nH\nH\n1\nV\nY\nN\n{}\ne5"
FORMS = {
    "sgf": SGF,
    "json": JSON,
    "link": "https://hexworld.org/board/#5,{}e5",
    "result": "{} e5 B+R",
    "heading": "Game: Hex\nSize: 5\n{} e5",
    "t1": T1,
}


def read(path, **options):
    told = []
    collection = Collection([path], told.append)
    games = [moves for _, moves in collection.read(lambda record: record.board.moves, **options)]
    collection.tell(len(games))
    return games, told


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS)
def test_every_game_is_read_and_a_bad_one_costs_itself_alone(tmp_path, form, line_end):
    text = "\n".join(FORMS[form].format(first) for first in ("b2", "e5", "c3"))
    (path := tmp_path / "games").write_bytes(text.replace("\n", line_end).encode())
    games, told = read(path, size=5)
    assert games == [["B2", "E5"], ["C3", "E5"]]
    assert "games, game 2: move 2: E5 is illegal" in told[0] and "passed over 1" in told[-1]


@pytest.mark.parametrize("form", [SGF, JSON])
def test_a_game_that_is_cut_anywhere_costs_itself_alone(tmp_path, form):
    first, cut, last = (form.format(move) for move in ("b2", "a1", "c3"))
    for place in range(2, len(cut)):
        (path := tmp_path / "games").write_text("\n".join([first, cut[:place], last, cut[:place]]))
        assert read(path)[0] == [["B2", "E5"], ["C3", "E5"]], cut[:place]


def test_each_kind_of_notice_is_told_once_with_a_count(tmp_path):
    (path := tmp_path / "games.txt").write_text("b1 swap c4 1-0\n" * 30 + "b1 a1 b2 a2 b3 1-0")
    games, (size, swap, other_size) = read(path, game="hex")
    assert len(games) == 31 and "game 31: The record gives no board size" in other_size
    assert "game 1: The record gives no board size" in size and size.endswith(
        "(30 records in all.)"
    )
    assert "--swap-kind pieces" in swap and swap.endswith("(30 records in all.)")


def test_a_collection_may_be_larger_than_one_record(tmp_path):
    game = {"game": "hex", "size": 5, "moves": ["b2"], "about": "x" * (MAX_BYTES // 2)}
    large = game | {"more": game["about"]}
    (path := tmp_path / "games.json").write_text(json.dumps([game, large, game]))
    games, told = read(path)
    assert games == [["B2"]] * 2 and "game 2: the record is over 5 MB" in told[0]


def first_moves(openings):
    result = gonnect.match("random", "random", game="hex", size=5, games=6, openings=openings)
    return sorted({" ".join(board.moves[:2]) for board in result.boards})


def test_each_line_is_an_opening_in_a_folder_too(tmp_path):
    (path := tmp_path / "book.txt").write_text("#mine\nB2 C3\n\nC2 B3  # sharp\n1. A1 D4\n")
    assert first_moves(path) == first_moves(tmp_path) == ["A1 D4", "B2 C3", "C2 B3"]
    path.write_text("B2 C3\n\nC2 C2\n")
    with pytest.raises(BadInput, match=r"book\.txt, line 3: move 2: C2 is illegal"):
        first_moves(path)


def test_numbered_lines_are_openings_in_a_book_but_one_record_in_a_folder(tmp_path):
    (path := tmp_path / "book.txt").write_text("1. B2 C3\n2. C2 B3\n")
    with pytest.warns(UserWarning, match="line 2: The move numbers begin at 2"):
        assert first_moves(path) == ["B2 C3", "C2 B3"]
    with pytest.warns(UserWarning, match="read as one game"):
        assert first_moves(tmp_path) == ["B2 C3"]


def test_a_guess_about_an_opening_is_a_warning(tmp_path):
    (path := tmp_path / "book.txt").write_text("B1 swap C4\n")
    with pytest.warns(UserWarning, match="line 1: `swap` is read as leaving the first stone"):
        assert first_moves(path) == ["B1 swap"]
