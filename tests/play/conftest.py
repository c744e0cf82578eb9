"""A real browser, for the served page and the exported one."""

import re
import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # Imitating one is slow.
PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser(missing_tool):
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing_tool("Playwright is not installed")
    chromium = shutil.which("chromium") or missing_tool("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + NO_GPU)


class Tab:
    def __init__(self, context, url):
        self.page, self.errors, self.requests = context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.url = url
        self.page.goto(url)
        self.shows("#headline", "Your move")

    def expect(self, selector):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE)
        return expect(self.page.locator(selector))

    def shows(self, selector, text):
        self.expect(selector).to_contain_text(text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def mode(self, name):
        self.page.get_by_role("radio", name=name).check()

    def click(self, point):
        self.page.click(f'[data-point="{point}"]')

    def play(self, moves):
        for move in moves.split():
            self.click(move)
            self.expect(f'[data-point="{move}"]').not_to_have_class("empty")

    def has_moves(self, count):
        self.expect("#moves li").to_have_count(count)

    def stones(self):
        labels = self.page.locator("[data-point]:not(.empty)").evaluate_all(
            "cells => cells.map(cell => cell.ariaLabel)"
        )
        return dict(label.split(", ")[:2] for label in labels)

    def follow_hints(self):
        """To the end of the game."""
        while self.page.inner_text("#headline") == "Your move":
            self.press("Hint")
            self.expect("#board .hint").to_have_count(1)
            self.click(re.search(r"Hint: (\w+)", self.page.inner_text("#detail"))[1])
            self.expect("#board .hint").to_have_count(0)
            self.expect("#headline").not_to_contain_text("thinking")

    def new_game(self, colour, size=5, handicap=0):
        self.page.click("#new")
        self.page.get_by_label("Board size").select_option(str(size))
        self.page.get_by_label("Handicap").select_option(str(handicap))
        self.page.locator("#new-form").get_by_label(colour, exact=True).check()
        self.press("Start")
        self.expect("#detail").not_to_contain_text("Getting the game ready")

    def paste(self, text):
        self.page.click("#open")
        self.page.fill("textarea", text)
        self.page.get_by_label("Size, if it is not given").select_option("5")
        self.page.click("#open-form .primary")
        self.expect("#open-dialog[open] #open-problem:empty").to_have_count(0)

    def upload(self, data):
        self.page.click("#open")
        file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": data}
        self.page.set_input_files("[type=file]", file)
        self.expect("#open-dialog[open] #open-problem:empty").to_have_count(0)

    def save(self):
        with self.page.expect_download() as download:
            self.press("Save")
        return download.value.path()


@pytest.fixture(scope="module")
def desktop(browser):
    return browser.new_context(reduced_motion="reduce", viewport={"width": 1000, "height": 760})


@pytest.fixture
def open_tab():
    """No tab may end with an error in its console, or have asked another site for anything."""
    tabs = []

    def opened(context, url):
        tabs.append(Tab(context, url))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
        assert tab.errors == []
        assert all(request.startswith((tab.url, "blob:")) for request in tab.requests)
