import io
import json
import warnings

import pytest
from sgfmill import sgf

from gonnect.records import read_record

# Black lets a win in one go, and White takes its own.
GAME = "(;SZ[3]PB[[bold\\]<i>井山\x1b[2J]PW[$x_$];B[bb];W[aa];B[ba];W[ab];B[ca];W[ac])"
PLAYER = "--player", "rave@300", "--seed", 1


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_text(GAME, encoding="utf-8")
    return path


def test_json_lists_the_moves_and_the_worst_mistake(cli, record):
    status, out, _ = cli("analyze", record, *PLAYER, "--json")
    answer = json.loads(out)
    assert (status, answer["game"], answer["size"], answer["result"]) == (0, "gonnect", 3, "W+")
    assert [move["move"] for move in answer["moves"]] == ["B2", "A3", "B3", "A2", "C3", "A1"]
    assert (answer["mistakes"][0]["number"], answer["moves"][-1]["black_chances"]) == (5, 0)


def test_names_stay_text_in_the_terminal_the_graph_and_the_sgf(cli, record, tmp_path):
    plot, saved = tmp_path / "graph.png", tmp_path / "review.sgf"
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        status, out, _ = cli("analyze", record, *PLAYER, "--plot", plot, "--sgf", saved)
    assert (status, "[bold]<i>井山" in out, "\x1b" in out) == (0, True, False)
    assert plot.read_bytes().startswith(b"\x89PNG")
    game = sgf.Sgf_game.from_bytes(saved.read_bytes())
    assert game.get_player_name("b") == "[bold]<i>井山\x1b[2J"
    assert game.get_main_sequence()[5].get("BM") == 2


def test_a_list_on_standard_input_is_reviewed_by_the_builtin_bot(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1. j7 swap 2. g7")))
    _, out, err = cli("analyze", "-", "--player", "builtin@2", "--lettering", "with-i", "--json")
    assert [move["move"] for move in json.loads(out)["moves"]] == ["K7", "swap", "G7"]
    assert "taken as 13" in err


def test_only_an_earlier_review_is_ever_replaced(cli, record, tmp_path):
    other, saved = tmp_path / "other.sgf", tmp_path / "review.sgf"
    other.write_text("(;SZ[9];B[ee])")
    assert [cli("analyze", record, *PLAYER, "--sgf", p)[0] for p in (record, other)] == [2, 2]
    assert (record.read_text(encoding="utf-8"), other.read_text()) == (GAME, "(;SZ[9];B[ee])")
    assert [cli("analyze", record, *PLAYER, "--sgf", saved)[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("(;GM[3])", [], "record of Chess"),
        ("(;SZ[9];B[ee];W[ee])", [], "move 2: E5 is illegal"),
        ("(;SZ[9];B[ee])", ["--size", 7], "size 9, not 7"),
        ("E5 swap", ["--no-swap"], "swap is illegal"),
        ("E5", ["--sgf", "no/such/folder.sgf"], "there is no folder"),
    ],
)
def test_bad_input_names_its_cause(cli, record, text, arguments, cause):
    record.write_text(text)
    status, out, err = cli("analyze", record, *PLAYER, *arguments)
    assert (status, out, cause in err) == (2, "", True)


def test_a_folder_is_summed_up_by_player_across_colours_and_swaps(cli, tmp_path):
    blunder = ";B[bb];W[aa];B[ba];W[ab];B[ca];W[ac])"
    (tmp_path / "a.sgf").write_text(f"(;SZ[3]PB[North]PW[South]{blunder}" * 2)
    (tmp_path / "b.sgf").write_text("(;SZ[3]PB[south]PW[North]RE[B+R];B[aa];N[swap];W[bb])")
    (tmp_path / "notes.txt").write_text("Nothing here.")
    status, out, err = cli("analyze", tmp_path, *PLAYER, "--json")
    answer = json.loads(out)
    north, south = answer["players"]
    assert (status, answer["passed_over"], len(answer["games"])) == (0, 1, 3)
    assert ("notes.txt" in err, "passed over 1" in err) == (True, True)
    assert [(p["games"], p["wins"], p["moves"]) for p in (north, south)] == [(3, 0, 8), (3, 3, 7)]
    assert north["blunders"] >= 2
    assert cli("analyze", tmp_path, "--plot", tmp_path / "a.png")[0] == 2


def test_a_bare_builtin_is_the_bot_of_each_records_game(cli, tmp_path):
    for name in "hex", "y":
        (tmp_path / f"{name}.txt").write_text(f"Game: {name}\nSize: 5\nB2 A1")
    status, out, _ = cli("analyze", tmp_path, "--player", "builtin@2", "--json")
    assert (status, len(json.loads(out)["games"])) == (0, 2)
    status, out, _ = cli("analyze", tmp_path / "hex.txt", "--player", "builtin@2", "--json")
    assert (status, json.loads(out)["game"]) == (0, "hex")


# Ann, who is Black, could win at A5 with move 9. She does not, and Bo wins.
THROWN = "Game: Gonnect\nSize: 5\nBlack: Ann\nWhite: Bo\nA1 E1 A2 E2 A3 E3 A4 E4 C3 E5\n"


def test_many_games_give_reviews_phases_and_puzzles(cli, tmp_path):
    (games := tmp_path / "club.txt").write_text(THROWN * 2)
    folder, puzzles = tmp_path / "reviews", tmp_path / "reviews" / "puzzles.sgf"
    for _ in range(2):  # The second time replaces the first.
        arguments = "--player", "builtin@50", "--seed", 1, "--sgf", folder, "--puzzles", puzzles
        status, out, _ = cli("analyze", games, *arguments, "--json")
        assert status == 0
        assert sorted(f.name for f in folder.iterdir()) == [
            "club-1.sgf",
            "club-2.sgf",
            puzzles.name,
        ]
    ann = json.loads(out)["players"][0]
    assert (ann["name"], ann["worst_phase"], ann["loss_by_phase"]["ending"]) == ("Ann", "ending", 2)
    assert read_record(folder / "club-2.sgf").marks[9] == "blunder"
    puzzle = read_record(puzzles, number=1)
    assert (puzzle.black, " ".join(puzzle.board.moves)) == ("Ann", "A1 E1 A2 E2 A3 E3 A4 E4 A5")
    best, played = puzzle.root.line()[-2].children
    assert (best.text("TE"), played.move, played.text("BM")) == ("1", "C3", "1")
    assert puzzles.read_text().replace("\n", "").count("B[aa]TE[1]") == 1


def test_reviews_never_replace_a_game(cli, tmp_path):
    (game := tmp_path / "game.sgf").write_text(text := "(;SZ[4];B[aa])")
    assert cli("analyze", tmp_path, "--player", "rave@5", "--sgf", tmp_path)[0] == 0
    assert game.read_text() == text and read_record(tmp_path / "game.2.sgf").comments
    status, _, error = cli("analyze", game, "--player", "rave@5", "--puzzles", game)
    assert (status, game.read_text()) == (2, text) and "another name" in error


def test_bad_input_leaves_no_folder_behind(cli, tmp_path):
    (bad := tmp_path / "bad.txt").write_text("Dear Ann")
    assert cli("analyze", bad, "--all", "--sgf", tmp_path / "out")[0] == 2
    assert list(tmp_path.iterdir()) == [bad]
