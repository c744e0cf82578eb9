import json
import shutil
from dataclasses import asdict

import pytest

import gonnect
from gonnect import BadInput, Board
from gonnect.runs import Run


class Scribbler:
    """It plays on the board that it is given."""

    def __init__(self, index=0):
        self.index = index

    def choose(self, board):
        board.play(move := board.legal_moves()[self.index])
        return move


class Fixed:
    def choose(self, board):
        return "A1"


def test_a_match_gives_the_commands_own_figures(cli):
    result = gonnect.match("rave@20", "random", size=4, games=8, seed=3, sprt=(0, 50))
    flags = "--size", 4, "--games", 8, "--seed", 3, "--sprt", "0,50", "--json"
    figures = json.loads(cli("match", "rave@20", "random", *flags)[1])
    assert vars(result) == figures | {"boards": result.boards}


def test_ratings_are_the_commands_own(cli, tmp_path):
    ratings = gonnect.rate(["rave@10"], size=4, baseline="random", precision=1000, seed=1)
    flags = "--size", 4, "--baseline", "random", "--precision", 1000, "--seed", 1, "--json"
    out = cli("rate", "rave@10", *flags, "--results", tmp_path / "r.jsonl")[1]
    assert [*map(asdict, ratings)] == json.loads(out)["players"]


def test_objects_of_one_class_are_rated_apart_and_nothing_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("gonnect.evaluation.rating.ledger.user_cache_path", lambda _: tmp_path)
    ratings = gonnect.rate([Scribbler(), Scribbler(-1)], size=3, baseline="random", precision=1000)
    assert [rating.player for rating in ratings] == ["random", "Scribbler", "Scribbler #2"]
    assert (min(rating.games for rating in ratings) > 0, [*tmp_path.iterdir()]) == (True, [])


def test_players_of_one_name_each_have_a_row(run, tmp_path):
    (named := Scribbler()).name = "random"
    bots = []
    for checkpoint in Run(run).checkpoints()[0], Run(run).checkpoints()[-1]:
        bots.append(gonnect.load_player(f"{shutil.copy(checkpoint / 'bot.onnx', tmp_path)}@1"))
    rows = gonnect.rate([named, *bots, bots[0]], size=4, baseline="random", games=4)
    names = [row.player.removeprefix(f"{tmp_path}/") for row in rows]
    assert names == ["random", "random #2", "bot.onnx@1", "bot.onnx@1 #2"]
    assert [row.games for row in rows] == [4] * 4


def test_an_illegal_move_is_a_forfeit_and_an_error_is_the_callers():
    with pytest.warns(UserWarning, match="4 games were forfeited, the first by Fixed"):
        result = gonnect.match(Fixed(), Scribbler(), size=5, games=4)
    assert (result.losses, result.forfeits) == (4, 4)
    with pytest.raises(IndexError):
        gonnect.match(Scribbler(99), "random", size=3, games=2)


def test_each_given_opening_is_played_from_both_seats():
    openings = [Board.from_stones(4, black=[point], turn="white") for point in ("A1", "B2")]
    boards = gonnect.match("random", "random", size=4, games=4, openings=openings).boards
    starts = [board.initial().stones("black") for board in boards]
    assert starts in ([["A1"], ["A1"], ["B2"], ["B2"]], [["B2"], ["B2"], ["A1"], ["A1"]])
    assert [board.moves for board in openings] == [[], []]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_openings_reads_alike_however_it_is_saved(tmp_path, encoding):
    path = tmp_path / "book.txt"
    path.write_bytes('# Mine\r\n\r\n 1. b2  c3 \r\n"A1, swap, D4"\r\n,,\r\nc2\r\n'.encode(encoding))
    boards = gonnect.match("random", "random", size=4, games=6, openings=path).boards
    starts = sorted(board.moves[:3] for board in boards[::2])
    assert (starts[0], starts[1][:2], starts[2][0]) == (["A1", "swap", "D4"], ["B2", "C3"], "C2")
    assert sum(board.swapped for board in boards) == 2


def test_a_bad_line_of_openings_is_refused_by_its_number(cli, tmp_path):
    (tmp_path / "book.txt").write_text("B2\n\nB2 B2\n")
    status, _, err = cli("match", "random", "random", "--openings", tmp_path / "book.txt")
    assert (status, "line 3: move 2: B2 is illegal" in err) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"a": print}, r"object with choose\(board\)"),
        ({"a": Fixed}, r"object with choose\(board\)"),
        ({"games": 2.5}, "games is a whole number"),
        ({"seed": -1}, "seed is a whole number"),
        ({"sprt": (50, 0)}, "low and a high"),
        ({"openings": []}, "one Board or more"),
        ({"openings": ["B2"]}, "not a str"),
    ],
)
def test_a_misuse_names_its_cause(options, cause):
    with pytest.raises(BadInput, match=cause):
        gonnect.match(**{"a": "random", "b": "random", "size": 4} | options)


def test_rate_takes_a_list():
    with pytest.raises(BadInput, match="list of players"):
        gonnect.rate("random")
