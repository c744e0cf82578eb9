from dataclasses import replace

import httpx
import pytest

from gonnect import load_player
from gonnect.games import load_game
from gonnect.play.web import study
from gonnect.play.web.api import Api
from gonnect.play.web.server import Server, listen


@pytest.fixture(scope="session")
def serving():
    """`with serving(player) as url` runs a real server on loopback."""

    def serve(player, size=5, game="gonnect", **options):
        api = Api(player, load_game(game, size), seed=1, **options)
        return Server(api, listen("127.0.0.1", [0])).in_background()

    return serve


@pytest.fixture(scope="module")
def url(serving):
    player = load_player("builtin")
    player.check(load_game("gonnect", 5))
    with serving(player) as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as connected:
        yield connected


@pytest.fixture
def new_tab(open_tab, desktop, url, monkeypatch):
    """Study's searches are cut short, or each would keep a core busy for seconds."""
    analyse = study.analyse
    monkeypatch.setattr(
        study, "analyse", lambda bot, board, budget: analyse(bot, board, replace(budget, visits=50))
    )
    return lambda context=desktop, url=url: open_tab(context, url)


@pytest.fixture
def tab(new_tab):
    return new_tab()
