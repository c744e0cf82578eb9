"""A server that offers every game."""

from xml.etree import ElementTree

import pytest

from gonnect import load_player
from gonnect.games.registry import game_names
from gonnect.play.web import gallery
from gonnect.records import read_record


@pytest.fixture(scope="module")
def url(serving):
    with serving(load_player("rave"), 4, player_of=lambda game: load_player("rave")) as address:
        yield address


def test_every_game_has_a_family_a_line_and_a_picture_with_stones(client):
    games = {game["name"]: game for game in client.get("api/config").json()["games"]}
    assert list(games) == game_names() and all(game["goal"] for game in games.values())
    families = [games[name]["family"] for name in ("nex", "bent-y", "coil", "iris", "clumps")]
    assert [family.split()[0] for family in families] == ["Hex", "Y", "Shapes", "Star", "Your"]
    for name in games:
        assert len(ElementTree.fromstring(gallery.picture(name)).findall("{*}circle")) > 3


def test_a_request_cannot_name_a_games_file(client, tmp_path):
    (file := tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for route in "config", "picture":
        assert client.get(f"api/{route}", params={"game": str(file)}).status_code == 400
    client.post("api/open", params={"game": str(file), "assume": str(file)}, content="C3")
    assert not (tmp_path / "ran").exists()


def test_a_game_is_chosen_in_the_gallery_and_start_waits_for_its_options(tab):
    held = []
    tab.page.route("**/api/config?game=y", lambda route: held.append(route))
    tab.page.click("#new")
    tab.expect("#gallery img >> nth=0").not_to_have_js_property("naturalWidth", 0)
    with tab.page.expect_request("**/api/config?game=y"):
        tab.page.check("[name=game][value=y]")
    tab.press("Start")
    held[0].continue_()
    tab.page.unroute("**/api/config?game=y")
    tab.shows("#title", "Y")
    tab.play("A1")
    tab.has_moves(2)
    tab.page.reload()
    tab.has_moves(2)
    board = read_record(tab.save()).board
    assert (board.game.name, board.size) == ("y", 13)
    tab.page.wait_for_url(lambda url: "#game=y&size=13&moves=A1," in url)


def test_a_record_changes_the_game_and_a_bare_list_asks_for_it(tab):
    tab.upload(b"(;GM[11]SZ[4];B[a1])")
    tab.shows("#detail", "Opened a game of Hex")
    tab.upload(b"A1 B1")
    tab.shows("#choose-title", "Which game is this?")
    tab.page.get_by_label("The game to open").select_option(label="Y")
    tab.page.click("#choose-form .primary")
    tab.shows("#detail", "Opened a game of Y, of 2 moves")


def test_a_pasted_link_opens_with_the_steps_of_its_turns(tab):
    tab.paste("https://club.example/nex.html#game=nex&size=4&moves=B2+A1,C3+D4")
    tab.has_moves(2)
    assert tab.stones() == {"B2": "black", "A1": "grey", "C3": "white", "D4": "grey"}
