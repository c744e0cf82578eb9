"""The worst moves, Try again, puzzles, and moving up a level."""

from gonnect.play.web.levels import Level
from gonnect.records import parse_record, read_record

MISSED = "A1 E1 A2 E2 A3 E3 A4 E4 C3 E5"  # Black misses a win at move 9, and loses.
PUZZLES = (
    "(;SZ[3];B[ac];W[cc];B[ab];W[cb](;B[aa]TE[1]C[The answer])(;B[bb]BM[1]))"
    "(;SZ[4]AB[ab:ad][bb]AW[db:dd]PL[B](;B[aa]TE[1])(;B[cd]BM[1]))"
    "(;SZ[4]AB[ab:ad][bb]AW[db:dd]PL[B](;B[aa]TE[1])(;B[cd]BM[1])(;B[da]TE[1]))"
)


def test_try_again_hides_the_answer_and_judges_the_new_move(tab):
    tab.paste(MISSED)
    tab.page.click("#worst button[title='Move 9, C3, cost 100%']")
    tab.shows("#verdict", "A5 was better")
    tab.press("Try again")
    tab.shows("#detail", "C3 was played here")
    tab.page.wait_for_url("**/#size=5&moves=A1,E1,A2,E2,A3,E3,A4,E4")
    assert "A5" not in tab.page.inner_text("#side") and len(tab.stones()) == 8
    tab.expect("#board .heat, #board .better").to_have_count(0)
    for move, verdict in ("C3", "the move that was played"), ("B2", "B2 costs 100%"):
        tab.click(move)
        tab.shows("#detail", verdict)
    tab.play("A5")
    tab.shows("#detail", "Right: A5!")
    record = read_record(tab.save())
    assert record.board.moves == MISSED.split() and len(record.variations[8]) == 1


def test_a_file_of_puzzles_is_played_through_even_across_a_reload(tab):
    tab.upload(PUZZLES.encode("utf-16"))
    tab.shows("#quiz", "Puzzle 1 of 3")
    assert "The answer" not in tab.page.inner_text("#side") and "A3" not in tab.stones()
    tab.press("Show answer")
    tab.shows("#comment", "The answer")
    tab.page.reload()
    tab.press("Next")
    tab.shows("#quiz", "Puzzle 2 of 3")
    tab.play("B4")  # The file does not list it, but it wins too.
    tab.shows("#detail", "about as good as A4")
    tab.press("Next")
    tab.shows("#quiz", "Puzzle 3 of 3")
    tab.play("D4")
    tab.shows("#detail", "Right: D4!")
    tab.expect("#quiz-next").to_be_disabled()


def test_the_puzzles_that_analyze_writes_are_played(tab, cli, tmp_path):
    (game := tmp_path / "game.txt").write_text(f"Size: 5\n{MISSED}")
    puzzles = tmp_path / "puzzles.sgf"
    assert cli("analyze", game, "--player", "builtin@20", "--puzzles", puzzles)[0] == 0
    tab.upload(puzzles.read_bytes())
    tab.shows("#quiz", "Puzzle 1 of")
    *before, answer = parse_record(puzzles.read_bytes(), number=1).board.moves
    assert len(tab.stones()) == len(before)
    tab.play(answer)
    tab.shows("#detail", f"Right: {answer}!")


def test_the_next_level_is_offered_after_three_wins_in_a_row(tab, monkeypatch):
    monkeypatch.setattr(
        Level, "choose", lambda _, player, board, *rest: f"C{len(board.moves) // 2 + 1}"
    )

    def win():
        for move in "A1", "A2", "A3":
            tab.shows("#headline", "Your move")
            tab.play(move)
        tab.shows("#headline", "You win")

    tab.new_game("Black", size=3)
    for play in win, lambda: tab.press("Resign"), win, win:
        play()
        tab.expect("#move-up").to_be_hidden()
        tab.press("Play again")
        tab.has_moves(0)
    win()
    tab.press("3 wins in a row! Try Beginner 2")
    tab.expect("#controls select").to_have_value("beginner-2")
