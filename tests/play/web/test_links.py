"""The address holds the game."""

import re

from gonnect.records import read_record


def has_address(tab, fields):
    from playwright.sync_api import expect

    expect(tab.page).to_have_url(re.compile(f"#{re.escape(fields)}$"))


def visit(tab, fields):
    tab.page.goto("about:blank")
    tab.page.goto(f"{tab.url}#{fields}")


def test_the_address_follows_the_game_and_opens_it_again(tab):
    has_address(tab, "size=5")
    tab.paste("C3 swap E5 B2")
    tab.press("Previous move")
    has_address(tab, "size=5&moves=C3,swap,E5,B2&at=3")
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.press("Link")
    tab.shows("#detail", "Copied")
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.page.url
    visit(tab, "SIZE=7&moves=c3,%20SWAP%2Ce5,b2,&at=3")
    has_address(tab, "size=7&moves=C3,swap,E5,B2&at=3")
    assert tab.stones() == {"C3": "black", "E5": "white"}


def test_a_link_carries_stones_that_were_set_up_and_the_lack_of_swap(tab):
    for fields in "size=4&black=A1,B2&white=C3&turn=white&moves=D4", "size=6&swap=no&moves=D4":
        tab.page.evaluate("fields => location.hash = fields", fields)
        tab.expect("[data-point]").to_have_count(int(fields[5]) ** 2)
        board = read_record(tab.save()).board
        assert (board.moves, board.swap, board.is_set_up) == (["D4"], False, "turn" in fields)
        tab.press("First move")
        has_address(tab, f"{fields}&at=0")


def test_a_damaged_link_gets_a_message_and_the_game_stays(tab):
    faults = {
        "size=5&mov": "damaged at “mov=”",
        "size=five": "damaged at “size=five”",
        "moves=C3&moves=D4": "damaged",
        "moves=C3&at=9": "no move 9",
        "moves=" + "C3," * 7000: "over 20,000 characters",
        "moves=<img src=x>": "'<img,src=x>' is not a point",
        "game=mine.py": "no game 'mine.py'",
    }
    tab.paste("B2")
    for fields, cause in faults.items():
        tab.page.evaluate("fields => location.hash = fields", fields)
        tab.shows("#detail", cause)
    visit(tab, "moves=C3,C3")
    tab.shows("#detail", "The link cannot be opened: move 2: C3 is illegal")
    assert tab.stones() == {"B2": "black"} and tab.page.locator("main img").count() == 0
    tab.errors[:] = [error for error in tab.errors if "400" not in error]
