"""Whatever is done on the page, no game and no part of a record is lost."""

import json
import re

import pytest

from gonnect import load_player
from gonnect.records import parse_record, read_record, to_sgf

ANNOTATED = (
    "(;SZ[5]PB[Ann]PW[Bo]RE[B+T]KM[0]XY[odd]C[root];B[bb]C[one]TR[bb]SQ[aa:ab];N[pause]"
    ";W[cc]LB[dd:A][ee:<b>]AR[aa:ee](;B[dd]TE[1];W[db]C[last])"
    "(;B[bd]C[side](;W[ba]BM[1])(;W[bc]C[deep]))(;B[cc]C[illegal];W[ea]))"
)
CLEAN = to_sgf(parse_record(ANNOTATED))


@pytest.fixture
def opened(tab):
    tab.upload(ANNOTATED.encode())
    tab.has_moves(4)
    return tab


def saved(tab):
    return tab.save().read_text(encoding="utf-8")


def reload_with(tab, storage):
    """It is set as the page starts, since the old one could store its own game over it."""
    tab.page.add_init_script(
        f"sessionStorage.clear(); Object.assign(sessionStorage, {json.dumps(storage)})"
    )
    tab.page.reload()


def go_back_to(tab, text):
    tab.page.click("#new")
    tab.page.click(f"#earlier [title*='{text}']")


def test_an_editors_file_is_saved_whole(tab, shared_data):
    for name in "annotated.sgf", "odd-variations.sgf":
        tab.upload((shared_data / "faults" / name).read_bytes())
        assert saved(tab) == to_sgf(read_record(shared_data / "faults" / name))


def test_a_side_line_is_shown_as_one_and_leaves_the_real_game_alone(opened):
    opened.page.click("#moves li:nth-child(3)")
    opened.expect("#rejoin").to_be_disabled()
    opened.page.click("#branches button:nth-child(2)")
    opened.shows("#comment", "side")
    unjudged = re.compile("^3B2.*, black, .*has branches, side line$")  # The graph may judge it.
    opened.expect("#moves .aside").to_have_text(
        [unjudged, "4B5?, white, mistake, has branches, side line"]
    )
    assert saved(opened) == CLEAN
    opened.press("Back to the game")
    opened.expect("#moves .aside").to_have_count(0)
    opened.shows("#moves", "D2!")


def test_the_tree_reaches_every_line_and_marks_are_drawn(opened):
    for column, row, selector, text in (5, 2, "#comment", "deep"), (4, 3, "#detail", "occupied"):
        opened.page.click("#tree svg", position={"x": 20 * column + 10, "y": 20 * row + 10})
        opened.shows(selector, text)
    opened.page.click("#moves li:nth-child(1)")
    opened.expect("#board path.mark").to_have_count(3)
    opened.expect("[data-point=B4]").to_have_accessible_name("B4, black, last move, triangle")
    opened.page.click("#moves li:nth-child(2)")
    opened.expect("#board text.mark").to_have_text(["A", "<b>"])
    opened.expect("#board [marker-end]").to_have_count(1)


def test_a_move_after_a_records_end_is_a_side_line_until_it_is_promoted(opened):
    opened.play("E5")
    record = read_record(opened.save())
    assert (len(record.board.moves), record.result, record.comments[4]) == (4, "B+T", "last")
    assert "B[ea]" in to_sgf(record)
    opened.press("Promote")
    record = read_record(opened.save())
    assert (record.board.moves[4:], record.result) == (["E5"], "B+T")


def test_a_promoted_line_with_swap_exchanges_the_players_ranks_and_result(tab):
    tab.upload(b"(;SZ[5]PB[Ann]BR[3k]PW[Bo]WR[1d]RE[B+R];B[bb];W[cc])")
    tab.page.click("#moves li:nth-child(1)")
    tab.press("Swap")
    tab.shows("#moves", "swap")
    tab.press("Promote")
    assert all(fact in saved(tab) for fact in ("PB[Bo]", "BR[1d]", "PW[Ann]", "WR[3k]", "RE[W+R]"))


def test_playing_on_from_an_unfinished_record_credits_nothing_to_its_players(tab):
    tab.upload(b"(;SZ[3]PB[Ann]PW[Bo];B[ac];W[cc];B[ab];W[cb])")
    tab.mode("Play")
    tab.play("A3")
    tab.shows("#headline", "You win")
    record = read_record(tab.save())
    assert (len(record.board.moves), record.result, record.black) == (4, None, "Ann")
    assert "B[aa]" in to_sgf(record)


def test_what_was_played_is_saved_and_not_what_was_tried_in_study(tab):
    tab.mode("Set up")
    tab.play("A1 A2 A3 A4")
    tab.press("Done")
    tab.shows("#headline", "Black to move")
    tab.play("E1 E2 A5")
    tab.press("First move")
    tab.mode("Play")
    tab.play("A5")
    record = read_record(tab.save())
    assert (record.board.moves, record.result, record.black) == (["A5"], "B+", "Human")
    assert record.variations[0][0].moves == ("E1", "E2", "A5")
    tab.new_game("Both")
    tab.play("C3")
    tab.mode("Study")
    tab.play("B2 D4")
    assert read_record(tab.save()).board.moves == ["C3"]
    for _ in range(2):
        tab.press("Previous move")
    tab.mode("Play")
    tab.play("B2")
    assert read_record(tab.save()).board.moves == ["C3", "B2"]


def test_a_resignation_leaves_the_last_moves_comment_and_marks_in_view(tab):
    for end in "", ";W[resign]":
        tab.upload(f"(;SZ[5]RE[B+R];B[bb]C[Decisive{len(end)}]TR[bb]{end})".encode())
        tab.shows("#comment", f"Decisive{len(end)}")
        tab.shows("#headline", "Black wins")
        tab.expect("#board path.mark").to_have_count(1)


def test_no_move_is_added_to_a_line_that_cannot_be_played(opened):
    opened.page.click("#tree svg", position={"x": 110, "y": 70})
    opened.click("E1")
    opened.shows("#detail", "No move can be added")
    assert saved(opened) == CLEAN


def test_a_game_that_is_too_large_to_store_gets_a_lasting_warning(tab):
    tab.page.evaluate("sessionStorage.ballast = 'x'.repeat(5_000_000)")
    tab.upload(b"(;SZ[5];B[bb]C[%s];W[cc])" % (b"word " * 100_000))
    tab.shows("#detail", "Opened")
    tab.shows("#unkept", "cannot keep this game")


def test_open_forgets_the_size_that_it_was_given(tab):
    tab.paste("C3")
    tab.upload(b"C3 D4")
    tab.expect("[data-point]").to_have_count(169)


def test_undo_play_and_the_level_change_nothing_in_a_record(opened):
    opened.press("Undo")
    opened.page.select_option("#controls select", "club")
    opened.mode("Play")
    opened.shows("#headline", "Your move")
    assert saved(opened) == CLEAN
    opened.play("E5")
    opened.has_moves(5)
    record = read_record(opened.save())
    assert (record.black, record.white, record.board.moves[-1]) == ("Ann", "Bo", "D4")


def test_the_bot_is_named_for_the_level_at_which_it_played(tab):
    tab.play("A1")
    tab.has_moves(2)
    tab.mode("Study")
    tab.page.select_option("#controls select", "expert")
    record = read_record(tab.save())
    assert {record.black, record.white} == {"Human", "Gonnect Zero (Beginner)"}


def test_a_move_that_was_taken_back_is_not_saved_but_can_be_brought_back(tab):
    tab.new_game("Both")
    tab.play("A1 B2 C3")
    for _ in range(2):
        tab.press("Undo")
    tab.play("D4")
    assert saved(tab).replace("\n", "").endswith(";B[ae];W[db])")
    tab.page.click("#tree svg", position={"x": 70, "y": 30})
    tab.has_moves(3)
    assert list(tab.stones()) == ["C3", "B2", "A1"]


def test_after_another_move_and_undo_the_game_goes_on(tab):
    tab.paste("A1 E5")
    tab.mode("Play")
    for _ in range(2):
        tab.press("Previous move")
    tab.play("A2")
    tab.has_moves(2)
    tab.shows("#headline", "Your move")
    tab.press("Undo")
    assert tab.stones() == {}
    tab.play("A1")
    tab.shows("#headline", "Your move")
    tab.expect("#undo").to_be_enabled()
    tab.press("Previous move")
    tab.press("Resign")
    tab.shows("#headline", "The bot wins")


def test_stones_that_are_being_set_up_are_kept(tab):
    stones = []
    for point, leave in ("A1", "save"), ("B2", "study"), ("C3", "play"), ("D4", "reload"):
        tab.mode("Set up")
        tab.play(point)
        stones.append(point)
        if leave == "reload":
            tab.page.reload()
            tab.shows("#headline", "Set up")
        elif leave != "save":
            tab.page.click(f"[name=mode][value={leave}]")
            tab.shows("#headline", "move")
        assert read_record(tab.save()).board.stones("black") == stones


def test_a_game_outlasts_any_number_of_false_starts(opened):
    for _ in range(2):
        opened.new_game("White")
        opened.has_moves(1)
    opened.page.evaluate(
        """async () => {
            const { openGame } = await import("./files.js");
            for (let count = 0; count < 32; count++) await openGame("(;SZ[3];B[aa])");
        }"""
    )
    opened.page.reload()
    opened.has_moves(1)
    go_back_to(opened, "Ann – Bo")
    opened.has_moves(4)
    assert saved(opened) == CLEAN


def test_a_game_outlasts_a_reload_under_another_game(new_tab, serving, opened):
    stored = opened.page.evaluate("({ ...sessionStorage })")
    with serving(load_player("rave"), 4, "hex", player_of=lambda game: load_player("rave")) as url:
        tab = new_tab(url=url)
        reload_with(tab, stored)
        tab.shows("#headline", "Your move")
        tab.shows("#title", "Hex")
        go_back_to(tab, "Gonnect 5")
        tab.shows("#title", "Gonnect")
        assert saved(tab) == CLEAN
        tab.page.close()


def test_play_again_repeats_the_game_on_show(tab):
    tab.new_game("White", size=4)
    tab.page.select_option("#controls select", "club")
    tab.press("Resign")
    tab.new_game("Both", size=6)
    tab.page.select_option("#controls select", "casual")
    go_back_to(tab, "Gonnect 4")
    tab.press("Play again")
    tab.shows("#headline", "Your move")
    tab.shows("#seat-white", "You")
    tab.expect("[data-point]").to_have_count(16)
    tab.expect("#controls select").to_have_value("club")


def test_a_pasted_list_keeps_its_remarks_and_a_file_of_several_games_offers_a_choice(tab):
    tab.paste("C3 {centre} D4")
    assert read_record(tab.save()).comments == {1: "centre"}
    tab.upload(b"(;SZ[x];B[aa])(;SZ[5]PB[Ann];B[aa])(;SZ[4]PB[Cy];B[aa];W[bb])")
    tab.shows("#choose-form option:first-child", "one whole number")
    tab.page.get_by_label("The game to open").select_option(label="3. Cy – ? · 2 moves")
    tab.page.click("#choose-form .primary")
    tab.has_moves(2)
    tab.shows("#seat-black", "Cy")
