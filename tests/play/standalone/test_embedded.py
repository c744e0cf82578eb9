"""Exported pages in the frames of a club's page."""

import shutil


def test_pages_in_one_keep_their_games_apart_and_open_their_links(offline, page_of, tmp_path):
    from playwright.sync_api import expect

    for name in "one.html", "two.html":
        shutil.copy(page_of("gonnect"), tmp_path / name)
    sources = "one.html", "one.html", "two.html#size=5&moves=C3,swap,E5"
    frames = "".join(f'<iframe src="{source}" height="700"></iframe>' for source in sources)
    site = {f"/{path.name}": path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    site["/"] = frames
    with offline.new_page() as page:
        page.route(
            "http://localhost/**",
            lambda route: route.fulfill(
                body=site[route.request.url.removeprefix("http://localhost")],
                content_type="text/html",
            ),
        )
        page.goto("http://localhost/")
        first, second, linked = (page.frame_locator("iframe").nth(n) for n in range(3))
        for frame, point in (first, "A1"), (second, "B2"):
            frame.locator("[data-point=C3]").wait_for()
            frame.get_by_role("radio", name="Set up").check()
            frame.locator(f"[data-point={point}]").click()
        page.reload()
        for frame, points in (first, ["A1"]), (second, ["B2"]), (linked, ["E5", "C3"]):
            stones = frame.locator("[data-point]:not(.empty)")
            expect(stones).to_have_count(len(points), timeout=60_000)
            assert [stone.get_attribute("data-point") for stone in stones.all()] == points
