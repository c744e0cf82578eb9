"""Retake the pictures of the page in docs/images, from a game that the bot plays against itself.

    python scripts/manual/screenshot.py [PLAYER] [--seed N]

It needs Playwright, and chromium on the PATH.
"""

import argparse
import io
import shutil
import threading
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from gonnect import Board, load_player
from gonnect.play.web.api import Api
from gonnect.play.web.levels import LEVELS
from gonnect.play.web.server import Server, listen
from gonnect.players import Analyst, Budget
from gonnect.players.rollouts import RolloutPlayer

DESKTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 720}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 780},
    "is_mobile": True,
    "color_scheme": "dark",
}


def played_game(player: Analyst, seed: int) -> Board:
    """At a low level, so that the graph has mistakes to mark."""
    board, random = Board(), np.random.default_rng(seed)
    level = next(level for level in LEVELS if level.key == "club-3")
    while not board.is_over:
        board.play(level.choose(player.fork(random), board, threading.Event(), random))
    return board


def open_game(page: Page, url: str, board: Board) -> None:
    swap = "yes" if board.swap else "no"
    page.goto(f"{url}#swap={swap}&moves={','.join(board.moves)}")
    expect(page.locator("#chance")).to_contain_text("100%", timeout=120_000)


def save(page: Page, path: Path) -> None:
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
    print(f"Wrote {path}: {path.stat().st_size // 1000} kB")


def save_hex(page: Page, path: Path, seed: int) -> None:
    player, board = RolloutPlayer("rave", Budget(5000), seed), Board(game="hex", swap=False)
    while not board.is_over:
        board.play(player.choose(board))
    with Server(Api(player, board.game), listen("127.0.0.1", [0])).in_background() as url:
        open_game(page, url, board)
        save(page, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("player", nargs="?", default="builtin")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives another game")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parents[2] / "docs/images")
    arguments = parser.parse_args()
    player = load_player(arguments.player)
    if not isinstance(player, Analyst):
        parser.error(f"{player.name} does not evaluate positions")
    board = played_game(player, arguments.seed)
    server = Server(
        Api(player, board.game, player_of=lambda game: player), listen("127.0.0.1", [0])
    )
    with server.in_background() as url, sync_playwright() as playwright:
        # Playwright itself switches off background networking, component updates and sync.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(**DESKTOP)
        open_game(page, url, board)
        page.click("#worst button")
        page.mouse.move(0, 0)
        page.wait_for_timeout(7000)  # The page's longest search.
        save(page, arguments.folder / "web.png")
        page.click("#new")
        for picture in page.locator("#gallery img").all()[:12]:
            expect(picture).to_have_js_property("complete", True, timeout=120_000)
        save(page, arguments.folder / "web-gallery.png")
        page = browser.new_page(**PHONE)
        open_game(page, url, board)
        page.click("#back")
        page.check("[value=play]")
        page.click(f"[data-point={board.moves[-1]}]")
        expect(page.locator("#hint")).to_be_disabled()
        page.evaluate("scrollTo(0, 0)")
        save(page, arguments.folder / "web-phone.png")
        save_hex(browser.new_page(**DESKTOP), arguments.folder / "web-hex.png", arguments.seed)


if __name__ == "__main__":
    main()
