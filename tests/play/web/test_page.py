"""The page in a real browser, against a real server."""

import pytest

from gonnect import load_player
from gonnect.records import MAX_BYTES, read_record

WON = "A1 E1 A2 E2 A3 E3 A4 E4 C3 E5"  # Black misses a win at move 9.


def test_a_whole_game_with_swap_undo_hints_saving_and_loading(tab):
    tab.new_game("White", size=4)
    tab.press("Swap")
    tab.has_moves(3)
    tab.shows("#seat-black", "You")
    tab.press("Undo")
    tab.has_moves(1)
    tab.shows("#seat-white", "You")
    tab.press("Swap")
    tab.has_moves(3)
    tab.follow_hints()
    verdict, stones, saved = tab.page.inner_text("#headline"), tab.stones(), tab.save()
    record = read_record(saved)
    assert record.board.is_over and record.board.swapped and record.black == "Human"
    verdicts = {"black": "You win!", "white": "The bot wins", None: "A draw"}
    assert verdict == verdicts[record.board.winner]
    assert stones == {p: c for c in ("black", "white") for p in record.board.stones(c)}
    tab.new_game("Black")
    tab.has_moves(0)
    tab.upload(saved.read_bytes())
    tab.has_moves(len(record.board.moves))
    tab.shows("#seat-black", "Human")
    assert tab.stones() == stones
    assert tab.save().read_bytes() == saved.read_bytes()


def test_a_capture_is_shown_and_an_illegal_move_names_its_rule(tab):
    tab.new_game("Both")
    tab.shows("#headline", "Black to move")
    tab.play("A2 B2 B1 C1 E5 A1")
    tab.shows("#detail", "White played A1, and captured B1")
    tab.expect("#board .gap").to_have_count(1)
    tab.shows("#seat-white", "1 captured")
    tab.click("B1")
    tab.shows("#detail", "ko forbids")
    assert "B1" not in tab.stones()


def test_a_pasted_game_is_reviewed_stepped_through_and_branched(tab):
    tab.paste(WON)
    tab.shows("#headline", "White wins")
    tab.expect("#board .chain-stone").to_have_count(5)
    tab.shows("#moves", "C3??")
    tab.press("Previous move")
    tab.shows("#verdict", "Blunder: C3 cost Black 100%. A5 was better.")
    tab.expect("[data-point=A5]").to_have_accessible_name("A5, empty, better move")
    tab.expect("#board .better").to_have_count(1)
    assert tab.page.locator("#graph .mistake").count() >= 1
    tab.page.keyboard.press("ArrowLeft")
    tab.shows("#lines li:first-child", "A5 100%")
    tab.expect("#board .heat.best").to_have_count(1)
    tab.page.hover("#lines li:first-child")
    tab.expect("#board .figure.black").to_have_text("1")
    tab.play("A5")
    tab.shows("#headline", "Black wins")
    assert read_record(tab.save()).variations[8][0].moves == ("A5",)
    tab.page.click("#branches button")
    tab.press("Last move")
    tab.shows("#headline", "White wins")


def test_a_reload_keeps_the_game_and_two_tabs_keep_theirs_apart(new_tab):
    first, second = new_tab(), new_tab()
    first.paste("C3 D4")
    first.has_moves(2)
    second.paste("A1")
    second.has_moves(1)
    for tab, stones in (first, {"C3": "black", "D4": "white"}), (second, {"A1": "black"}):
        tab.page.reload()
        tab.has_moves(len(stones))
        assert tab.stones() == stones


def test_a_resigned_game_is_saved_so_and_can_be_brought_back(tab):
    tab.play("C3")
    tab.has_moves(2)
    colour = "B" if "You" in tab.page.inner_text("#seat-white") else "W"
    tab.press("Resign")
    tab.shows("#headline", "The bot wins")
    assert read_record(tab.save()).result == f"{colour}+R"
    tab.press("Play again")
    tab.has_moves(0)
    tab.page.click("#new")
    tab.press("Go back to the previous game")
    tab.press("Undo")
    tab.shows("#headline", "Your move")
    tab.has_moves(2)


def test_a_position_is_set_up_and_played_against_the_bot(tab):
    tab.mode("Set up")
    tab.play("A1 A2 A3 A4")
    tab.page.check("[name=tool][value=white]")
    tab.play("E1")
    tab.page.check("[name=turn][value=white]")
    tab.press("Done")
    tab.shows("#headline", "White to move")
    tab.mode("Play")
    tab.play("E2")
    tab.shows("#headline", "The bot wins")
    assert tab.stones()["A5"] == "black"


def test_markup_in_a_record_stays_text(tab):
    name, comment = "<img src=x onerror=alert(1)>", "</p><script>alert(1)</script> [x]"
    escaped = comment.replace("]", "\\]")
    tab.upload(f"(;SZ[5]PB[{name}];B[cc]C[{escaped}])".encode("utf-16"))
    tab.expect("#seat-black b").to_have_text(name)
    tab.expect("#comment").to_have_text(comment)
    assert tab.page.locator("main img, main script").count() == 0
    record = read_record(tab.save())
    assert (record.black, record.comments) == (name, {1: comment})


def test_a_file_dropped_on_the_page_opens(tab):
    dropped = tab.page.evaluate_handle(
        """() => {
            const data = new DataTransfer();
            data.items.add(new File(["(;SZ[3];B[bb])"], "game.sgf"));
            return data;
        }"""
    )
    tab.page.dispatch_event("#board", "drop", {"dataTransfer": dropped})
    tab.has_moves(1)
    assert tab.stones() == {"B2": "black"}


def test_a_bad_record_is_refused_and_the_game_goes_on(tab):
    tab.paste("C3 C3")
    tab.shows("#open-problem", "Move 2: C3 is illegal")
    assert "400" in tab.errors.pop()
    tab.press("Cancel")
    tab.upload(b" " * (MAX_BYTES + 1))
    tab.shows("#open-problem", "over 5 MB")
    tab.press("Cancel")
    tab.upload(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR(;B[\xff\0")
    tab.shows("#open-problem", "not a text file")
    assert "400" in tab.errors.pop()
    tab.press("Cancel")
    tab.play("C3")
    tab.has_moves(2)


def test_the_keyboard_is_enough_to_play(tab):
    tab.new_game("Both")
    tab.shows("#headline", "Black to move")
    for key in [*["Tab"] * 5, "ArrowUp", "Enter"]:
        tab.page.keyboard.press(key)
    tab.expect(":focus").to_have_accessible_name("C4, black, last move")
    tab.page.keyboard.type("e1\n")
    tab.shows("[role=status]", "White played E1")
    tab.page.keyboard.press("Control+z")
    tab.has_moves(1)


def test_on_a_phone_the_page_fits_and_a_first_tap_only_aims(browser, new_tab):
    size = {"width": 360, "height": 700}
    tab = new_tab(browser.new_context(viewport=size, has_touch=True, color_scheme="dark"))
    tab.new_game("Both", size=13)
    tab.page.tap("[data-point=N13]")
    tab.shows("#detail", "Tap again to play N13")
    assert tab.stones() == {}
    tab.page.tap("[data-point=N13]")
    tab.has_moves(1)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == size["width"]


@pytest.mark.parametrize(
    ("game", "moves", "ending"),
    [
        ("hex", "B1 A1 B2 A2 B3 C1 A4", "joins its two sides"),
        pytest.param("y", "A1 D1 B1 C1 B2 A4 B3", "all three sides", marks=pytest.mark.slow),
        pytest.param(
            "havannah", "C3 A1 D3 G7 E4 A2 E5 G6 D5 A3 C4", "a ring", marks=pytest.mark.slow
        ),
    ],
)
def test_a_hexagonal_board_is_played_to_its_cells_corners(new_tab, serving, game, moves, ending):
    with serving(load_player("rave"), 4, game, swap=False) as url:
        tab = new_tab(url=url)
        tab.new_game("Both", 4)
        first, rest = moves.split(maxsplit=1)
        box = tab.page.locator(f"[data-point={first}]").bounding_box()
        tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 0.04 * box["height"])
        tab.shows("#moves", first)
        tab.play(rest)
        tab.shows("#detail", ending)
        tab.expect("#board .border").to_have_count(2 if game == "hex" else 0)
        assert read_record(tab.save()).board.winner == "black"


def test_an_outside_game_gets_its_rules_and_a_button_to_pass(new_tab, serving):
    with serving(load_player("rave"), 4, "clumps", swap=False) as url:
        tab = new_tab(url=url)
        tab.shows("#notes", "Keep your stones together")
        tab.new_game("Both", 4)
        tab.play("A1 C3 C4")
        for count in 4, 5:
            tab.press("Pass")
            tab.has_moves(count)
        tab.shows("#headline", "White wins")
        tab.press("Undo")
        for _ in range(3):
            tab.press("Previous move")
        tab.mode("Study")
        tab.shows("#effort", "position")
        tab.expect("#ownership").to_be_disabled()
        tab.page.hover("#lines li:not(:has-text('pass'))")
        tab.expect("#board .figure.white").to_contain_text(["1", "2"])  # A turn is two stones.
        tab.page.close()


def test_a_player_is_told_when_the_board_is_larger_than_the_bot_knows(tab):
    tab.new_game("Black", size=15)
    tab.shows("#notes", "not trained on 15x15, only up to 13x13")
    tab.new_game("Black", size=13)
    tab.expect("#notes").not_to_contain_text("not trained")


def test_a_handicap_gives_you_stones_and_the_bot_the_move(tab):
    tab.new_game("Black", size=7, handicap=3)
    tab.has_moves(1)
    assert sorted(tab.stones().values()) == ["black"] * 3 + ["white"]
    assert "HA[3]" in tab.save().read_text()
    tab.new_game("White", size=3, handicap=6)
    tab.shows("#detail", "too large for this board")


def test_study_shows_who_should_hold_each_point(tab):
    tab.upload(b"(;SZ[7]AB[bd:bf]AW[fb:fd])")
    tab.shows("#effort", "position")
    tab.expect("#board .owner").to_have_count(0)
    tab.page.check("#ownership")
    for colour in "black", "white":
        tab.expect(f"#board .owner.{colour}").not_to_have_count(0)


def places(tab, selector):
    return tab.page.locator(selector).evaluate_all(
        """all => all.map((each) => each.getBoundingClientRect())
            .map(({ x, y, width }) => [x, y + scrollY + side.scrollTop, width])"""
    )


@pytest.mark.parametrize("width", [360, 1000])
def test_no_button_moves(browser, new_tab, width):
    tab = new_tab(browser.new_context(viewport={"width": width, "height": 760}))
    controls = "#actions button"
    before = places(tab, controls)
    tab.new_game("White")
    tab.has_moves(1)
    assert places(tab, controls) == before
    tab.page.dblclick("#swap")
    tab.has_moves(3)
    tab.press("Resign")
    tab.shows("#headline", "The bot wins")
    assert places(tab, controls) == before
    tab.paste("A2 B2 B1 C1 E5 A1 {A remark} (" + "word " * 50 + "A5)")
    tab.shows("#seat-white", "1 captured")
    assert places(tab, controls) == before


def test_a_red_dot_leads_to_its_mistake_which_stays_as_the_search_deepens(tab):
    tab.paste(WON)
    tab.shows("#moves", "C3??")
    dots = places(tab, "#graph .mistake")
    for index in range(len(dots)):
        tab.page.locator("#graph .mistake").nth(index).click(force=True)
        tab.shows("#verdict", "cost")
        tab.expect("#lines li").not_to_have_count(0)
        assert places(tab, "#graph .mistake") == dots


@pytest.mark.parametrize("size", [(1366, 650), (390, 664)])
def test_a_long_notice_the_comment_and_the_tree_can_be_read_beside_the_board(tab, size):
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    tab.upload(b"(;SZ[5];B[aa](;W[bb]C[A remark])(;W[aa]))")
    tab.shows("#detail", "are kept as they are written")
    tab.shows("#notes", "Join two opposite sides")
    for part in "#detail", "#notes", "#comment", "#tree":
        if size[0] < 400:
            tab.page.locator(part).evaluate("part => part.scrollIntoView({ block: 'end' })")
        tab.expect(part).to_be_in_viewport(ratio=0.98)
        tab.expect("#board").to_be_in_viewport(ratio=0.98)


def test_a_typed_name_that_is_no_point_plays_nothing(tab):
    tab.page.focus("[data-point=C3]")
    for name in "I3", "B14", "3":
        tab.page.keyboard.type(f"{name.lower()}\n")
        tab.expect("#detail").to_have_text(f"{name} is not a point of this board.")
    assert tab.stones() == {}


def test_the_whole_board_fits_a_low_window(tab):
    for width, height in (640, 360), (568, 320), (700, 600):
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.page.locator("#board").scroll_into_view_if_needed()
        tab.expect("#board").to_be_in_viewport(ratio=0.99)
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_loss_with_no_legal_move_says_who_has_none(tab):
    tab.upload(b"Size: 3\nB1 B2 C1 C3 A2 A3 B3")
    tab.shows("#detail", "Opened")
    tab.mode("Play")
    tab.shows("#detail", "You have no legal move")
    tab.mode("Study")
    tab.shows("#detail", "White has no legal move")
