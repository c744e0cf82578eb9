import logging
import queue
import socket

import httpx
import pytest

from gonnect import load_player
from gonnect.play.web.server import Server, listen


@pytest.fixture
def config(monkeypatch):
    """In place of serving for ever, the command answers one request for its settings."""
    found = {}
    serve = Server.serve_until_interrupted

    def serve_once(server):
        monkeypatch.setattr(Server, "serve_until_interrupted", serve)
        with server.in_background() as url:
            found.update(httpx.get(f"{url}api/config", trust_env=False).json())

    monkeypatch.setattr(Server, "serve_until_interrupted", serve_once)
    return found


def test_serve_listens_on_loopback_and_offers_what_it_was_given(cli, config):
    status, out, _ = cli("serve", "rave@500", "--port", 0, "--size", 7, "--no-swap")
    assert status == 0 and out.startswith("Play at http://127.0.0.1:")
    assert (config["size"], config["swap"], config["levels"][0]["key"]) == (7, False, "given")
    assert {"gonnect", "hex", "clumps"} <= {game["name"] for game in config["games"]}


def test_serve_opens_its_address_in_the_browser(cli, config, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    _, out, _ = cli("serve", "rave", "--port", 0, "--browser")
    assert out.split()[-1] == opened.get(timeout=60)
    assert config["levels"][0]["key"] == "beginner"


def test_a_port_in_use_is_passed_over_unless_it_was_asked_for(cli):
    with listen("127.0.0.1", [0]) as taken:
        port = taken.getsockname()[1]
        with listen("127.0.0.1", [port, 0]) as other:
            assert other.getsockname()[1] != port
        status, out, err = cli("serve", "rave", "--port", port)
    assert (status, out) == (2, "") and f"port {port}" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random"], "does not evaluate"),
        (["--size", 2], "out of range"),
        (["--port", 1e9], "65535"),
    ],
)
def test_bad_arguments_are_refused_before_serving(cli, arguments, cause):
    status, out, err = cli("serve", *arguments)
    assert (status, out) == (2, "") and cause in err


def test_stopping_does_not_wait_for_an_upload(serving, caplog):
    with socket.socket() as client, serving(load_player("rave@5")) as url:
        client.connect(("127.0.0.1", httpx.URL(url).port))
        client.sendall(
            b"POST /api/open HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            b"Content-Length: 99\r\nExpect: 100-continue\r\n\r\n"
        )
        assert b"100 Continue" in client.recv(99)
        logging.getLogger("uvicorn.error").addHandler(caplog.handler)
    logging.getLogger("uvicorn.error").removeHandler(caplog.handler)
    assert caplog.messages == []
