import io

import pytest

from gonnect.records import read_record


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", *arguments)

    return run


def test_a_whole_game_against_the_builtin_bot_ends_in_a_verdict(play):
    every_point = "".join(f"{column}{row}\n" for column in "ABC" for row in "123")
    status, out, _ = play(40 * every_point, "builtin@8", "--size", 3, "--seed", 1)
    assert status == 0
    assert "You can undo, save or quit." in out
    assert "\x1b" not in out


def test_the_bot_opens_when_the_person_takes_white(play):
    _, out, _ = play("swap\n", "random", "--size", 5, "--colour", "White")
    assert out.index("random plays") < out.index("You swap") < out.rindex("random plays")


def test_a_saved_game_can_be_gone_on_with(play, tmp_path):
    play("C3\nsave first\n", "random", "--size", 5, "--no-swap")
    status, _, _ = play("save second\n", "random", "--load", "first.sgf")
    first, second = (read_record(tmp_path / name) for name in ("first.sgf", "second.sgf"))
    assert status == 0
    assert len(first.board.moves) == 2
    assert (second.board.size, second.board.moves) == (5, first.board.moves)


def test_after_a_handicap_white_moves(play, tmp_path):
    (tmp_path / "given.sgf").write_text("(;GM[1]SZ[7]HA[2]AB[bb][ff])")
    assert "You are White" in play("", "random", "--load", "given.sgf")[1]


def test_going_on_with_a_record_keeps_its_tree_and_the_moves_taken_back(play, tmp_path):
    (tmp_path / "old.sgf").write_text("(;SZ[5]PB[Ann]RE[B+R]XX[y];B[aa]C[first];W[bb]TR[bb])")
    _, _, err = play(
        "undo\nC3\nsave new\n", "random", "--load", "old.sgf", "--size", 7, "--no-swap"
    )
    record, text = read_record(tmp_path / "new.sgf"), (tmp_path / "new.sgf").read_text()
    assert (record.board.moves[0], record.black, record.result) == ("C3", "Ann", None)
    assert (record.comments, record.variations) == ({}, {0: [(("A5", "B4"), "first")]})
    assert "XX[y]" in text and "TR[bb]" in text and "--size has no effect" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody"], "nobody"),
        (["random", "--size", 40], "40"),
        (["--load", "none.sgf"], "none.sgf"),
    ],
)
def test_bad_arguments_are_named(play, arguments, cause):
    status, out, err = play("", *arguments)
    assert (status, out) == (2, "")
    assert cause in err
