import json
import socket
import threading
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import Queue
from urllib.parse import urlsplit

import httpx

from gonnect.play.web.searches import MAX_RUNNING, MAX_WAITING
from gonnect.players import Analysis, Analyst, Budget

MESSAGE = {"game": {}, "milliseconds": 30_000}
PATIENCE = 60


class Brooder(Analyst):
    """Thinks until it is stopped or released, and says when it starts."""

    def __init__(self):
        super().__init__("brooder", Budget(1))
        self.started, self.released = Queue(), threading.Event()

    def analyse(self, board, budget=None):
        self.started.put(budget.stop)
        while not self.released.is_set() and not budget.stop.wait(0.01):
            pass
        return Analysis("A1", 0.0, 1, ())


@contextmanager
def asking(url):
    """Asks for an analysis, and hangs up at the end of the block."""
    address, body = urlsplit(url), json.dumps(MESSAGE)
    head = f"POST /api/analyse HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall((head + body).encode())
        yield


def test_a_search_stops_when_its_page_goes_away(serving):
    player = Brooder()
    with serving(player) as url:
        with asking(url):
            stop = player.started.get(timeout=PATIENCE)
            assert not stop.is_set()
        assert stop.wait(PATIENCE)


def test_stopping_the_server_lets_its_searches_answer(serving):
    player = Brooder()
    with ThreadPoolExecutor() as pool:
        with serving(player) as url:
            asked = pool.submit(httpx.post, f"{url}api/analyse", json=MESSAGE, trust_env=False)
            player.started.get(timeout=PATIENCE)
        assert asked.result().status_code == 200


def test_searches_past_the_limit_are_refused_and_moves_still_work(serving):
    player, admitted = Brooder(), MAX_RUNNING + MAX_WAITING
    with (
        serving(player) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client,
        ThreadPoolExecutor(admitted + 1) as pool,
    ):
        asked = [pool.submit(client.post, "api/analyse", json=MESSAGE) for _ in range(admitted + 1)]
        wait(asked, PATIENCE, FIRST_COMPLETED)
        move = client.post("api/play", json={"game": {}, "move": "A1"})
        running = player.started.qsize()
        player.released.set()
        assert sorted(future.result().status_code for future in asked) == [200] * admitted + [503]
    assert move.status_code == 200 and running <= MAX_RUNNING
