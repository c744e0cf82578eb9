"""What some games add: turns of several steps, links, scores, and boards off the grid."""

import threading
from contextlib import ExitStack
from importlib.metadata import EntryPoint

import numpy as np
import pytest

from gonnect import BadInput, Board, load_player
from gonnect.games import load_game, registry
from gonnect.games.drawing.scene import Scene
from gonnect.play.web import study, views
from gonnect.play.web.levels import LEVELS, Level
from gonnect.play.web.messages import Message, read_board
from gonnect.records import parse_record, read_record


def board_of(name, size, moves="", picks=""):
    game = {"size": size, "swap": True, "moves": moves.split(), "picks": picks.split()}
    return read_board(Message({"game": game}), load_game(name))


def test_a_pick_that_leaves_the_turn_open_says_what_may_follow():
    begun = views.picked(board_of("nex", 3), "B2")["begun"]
    assert (begun["picks"], begun["placed"], begun["hand"]) == (["B2"], {"B2": "black"}, "grey")
    assert len(begun["legal"]) == 8 and not begun["can_swap"]
    step = views.picked(board_of("nex", 3, picks="B2"), "A1")["step"]
    assert (step["move"], step["placed"]) == ("B2,A1", {"B2": "black", "A1": "grey"})


def test_picks_may_not_finish_a_turn():
    with pytest.raises(BadInput, match="not finish it"):
        board_of("nex", 3, picks="B2 A1")


def test_a_step_offers_only_the_extra_moves_that_are_legal():
    assert views.first_step(Board(4, "coil"))["extras"] == ["pass"]
    assert views.picked(Board(5, "coil"), "E5")["begun"]["extras"] == ["end"]


def test_a_line_has_the_colours_of_the_stones_that_it_places():
    found = study.colours_along(Board(3, "nex"), ["B2", "A1", "C3"])
    assert found == ["black", "grey", "white"]


def test_a_low_level_makes_whole_turns():
    board, random = board_of("nex", 4, "B2,A1 C3,D4"), np.random.default_rng(0)
    player, stop = load_player("rave", seed=0), threading.Event()
    moves = {LEVELS[0].choose(player, board, stop, random) for _ in range(12)}
    for move in moves:
        board.copy().play(move)
    assert len(moves) > 4


def test_a_broken_game_of_another_package_is_listed_with_the_rest(monkeypatch, tmp_path):
    (tmp_path / "broken_game.py").write_text("raise RuntimeError")
    monkeypatch.syspath_prepend(tmp_path)
    offer = EntryPoint("broken", "broken_game:Broken", registry.ENTRY_POINTS)
    monkeypatch.setitem(registry._offered(), "broken", offer)
    offers = dict.fromkeys(["twixt", "broken"], False)
    config = views.config(load_game("coil"), LEVELS, offers, swap=True)
    assert [game["title"] for game in config["games"]] == ["TwixT", "Broken"]
    assert "Swap" not in config["about"]["rules"]


@pytest.fixture
def table(new_tab, serving):
    """`table(game, size)` is a tab on which you play both sides."""
    with ExitStack() as stack:

        def opened(game, size):
            tab = new_tab(url=stack.enter_context(serving(load_player("rave"), size, game)))
            stack.callback(tab.page.close)
            tab.new_game("Both", size)
            tab.shows("#headline", "to move")
            return tab

        yield opened


def test_a_turn_is_made_step_by_step_and_may_be_cancelled(table):
    tab = table("nex", 4)
    tab.play("D1")
    tab.shows("#detail", "So far: D1. Now choose a point for a grey stone.")
    tab.has_moves(0)
    tab.press("Cancel")
    tab.expect("[data-point]:not(.empty)").to_have_count(0)
    tab.play("B2 A1 C3")
    tab.page.dblclick("#undo")
    tab.expect("[data-point=C3]").to_have_class("empty")
    tab.play("C3 D4 A1")
    tab.expect("#board .chosen").to_have_count(1)
    tab.expect("#board .offered").to_have_count(1)
    tab.page.evaluate(
        """["D4", "B2"].map((p) => document.querySelector(`[data-point=${p}]`).click())"""
    )
    tab.has_moves(3)
    assert tab.stones() == {"A1": "black", "D4": "black", "B2": "grey", "C3": "white"}
    assert read_record(tab.save()).board.moves == ["B2,A1", "C3,D4", "A1,D4,B2"]


def test_a_hint_shows_the_whole_turn_until_it_is_made(table, monkeypatch):
    monkeypatch.setattr(Level, "choose", lambda *_: "B2,A1")
    tab = table("nex", 4)
    tab.press("Hint")
    tab.shows("#detail", "Hint: B2 (black), then A1 (grey).")
    tab.expect("#board .ghost").to_have_class(["stone ghost black", "stone ghost grey"])
    tab.play("B2")
    tab.expect("#board .ghost").to_have_class(["stone ghost grey"])
    tab.press("Cancel")
    tab.expect("#board .ghost").to_have_count(0)


@pytest.mark.slow
def test_a_score_of_several_numbers_is_explained(table):
    tab = table("side-stitch", 4)
    tab.play("A1 D4 G7")
    tab.shows(
        "#seat-black", f"Score {'-'.join(map(str, read_record(tab.save()).board.score('black')))}"
    )
    tab.shows("#notes", "each group’s worth, best first")


def test_a_handicap_is_offered_only_where_stones_help():
    names = "gonnect", "hex", "cross", "misere-hex", "misere-y", "nex", "unlur"
    configs = (views.config(load_game(name), LEVELS, {}, swap=True) for name in names)
    assert [each["game"] for each in configs if each["has_handicap"]] == ["gonnect", "hex", "cross"]


def test_a_contract_is_played_with_extra_moves_from_the_opening_stones(table):
    tab = table("coil", 5)
    assert len(tab.stones()) == 6
    tab.expect("#swap").to_be_hidden()
    tab.expect("#seats .unsettled").to_have_count(2)
    tab.shows("#detail", "whoever passes first takes Black")
    tab.expect("#extras [value=end]").to_be_disabled()
    tab.play("E5")
    tab.expect("#extras [value=pass]").to_be_disabled()
    tab.press("End")
    tab.has_moves(1)
    tab.press("Pass")
    tab.shows("#detail", "Second player passed, and so took Black. The other player is White.")
    tab.expect("#seats .unsettled").to_have_count(0)
    tab.shows("#notes", "Black closes a loop. White fills the board")
    board = read_record(tab.save()).board
    assert (board.moves, board.is_set_up, board.swapped) == (["E5", "pass"], False, True)


@pytest.mark.slow
def test_links_are_drawn_and_go_when_their_move_does(table):
    tab = table("twixt", 6)
    tab.play("B1 A2 C3")
    tab.expect("#board .link.black").to_have_attribute("d", "M1 0L2 2")
    tab.expect("[data-point=B1]").to_have_accessible_name("B1, black, linked to C3")
    tab.press("Undo")
    tab.expect("#board .link").to_have_count(0)


@pytest.mark.slow
def test_set_up_keeps_and_draws_a_link_that_reading_order_would_give_away(table):
    tab = table("twixt", 6)
    tab.play("D5 B4 C3 D3")
    for peg, links in ("B1", {"C3 D5", "B1 C3"}), ("E2", {"C3 D5", "B1 C3", "C3 E2"}):
        tab.mode("Set up")
        tab.play(peg)
        tab.expect(f"[data-point={peg}]").to_have_accessible_name(f"{peg}, black, linked to C3")
        tab.press("Done")
        tab.page.wait_for_url(f"**order=*{peg}&turn=black")
        for record in read_record(tab.save()), parse_record(tab.page.url, game="twixt"):
            assert {" ".join(sorted(link)) for link in record.board.links()} == links


@pytest.mark.slow
def test_a_board_off_the_grid_is_played_by_keys_and_shows_the_score(table):
    tab = table("star-star", 3)
    tab.page.focus("[data-point=S10]")
    tab.page.keyboard.type("*30\n")
    tab.has_moves(1)
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")
    tab.shows("#moves", "*20")
    tab.play("*31")
    board = read_record(tab.save()).board
    tab.shows("#seat-black", f"Score {board.score('black')[0]}")


@pytest.mark.slow
@pytest.mark.parametrize("name", registry.game_names())
def test_every_game_is_played_by_clicks_to_its_end(table, name):
    size = next(size for size in load_game(name).sizes if load_game(name, size).area > 12)
    tab, board, random = table(name, size), Board(size, name), np.random.default_rng(0)
    while not board.is_over:
        board.step(step := random.choice(board.legal_steps()))
        if step.islower():
            tab.press(step.title())
        else:
            tab.click(step)
        if board.is_mid_turn:
            tab.shows("#detail", f"So far: {', '.join(board.last_steps)}.")
        tab.has_moves(len(board.moves))
    assert tab.stones() == Scene.of(board).stones
    assert read_record(tab.save()).board.steps == board.steps
