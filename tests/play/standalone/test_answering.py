"""An exported page answers, in either browser, or says why not. An export that would not fails."""

import gc
import re
import shutil
import socket

import pytest
from sample_games import every_game

from gonnect.play.standalone import trial
from gonnect.players.locate import has_shipped_bot

SHIPPED = [game for game in every_game("twixt") if has_shipped_bot(game.values[0])]
# The person takes White in a new game. It gives the moves on show when it is their turn again.
BOT_OPENS = """async () => {
    const $ = (selector) => document.querySelector(selector);
    const until = async (holds) => {
        while (!holds()) {
            if ($("#headline").textContent.includes("could not")) throw $("#detail").textContent;
            await new Promise((done) => setTimeout(done, 50));
        }
    };
    const isOurs = () => $("#headline").textContent.includes("Your move");
    await until(isOurs);
    $("#new").click();
    await until(() => $("#new-dialog").open && !$("#new-form .primary").disabled);
    $("#new-form [value=white]").click();
    $("#new-form .primary").click();
    await until(() => $("#moves li") && isOurs());
    return document.querySelectorAll("#moves li").length;
}"""


@pytest.fixture(scope="module")
def firefox(missing_tool, tmp_path_factory):
    """Playwright drives only its own build, so this takes Mozilla's driver."""
    from marionette_driver.marionette import Marionette

    path = shutil.which("firefox-esr") or missing_tool("firefox-esr is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    log = str(tmp_path_factory.mktemp("firefox") / "log")
    driver = Marionette(bin=path, port=port, headless=True, prefs=offline, gecko_log=log)
    driver.start_session()
    driver.timeout.script = 90
    yield driver
    driver.cleanup()
    driver.instance = None
    gc.collect()  # Its profile cannot tidy up as late as Python's exit.


@pytest.mark.parametrize("name", SHIPPED)
def test_the_page_of_a_shipped_bot_replies(offline, page_of, name):
    with offline.new_page() as page:
        page.goto(page_of(f"builtin:{name}").as_uri())
        assert page.wait_for_function(BOT_OPENS, timeout=90_000).json_value() == 1


@pytest.mark.parametrize("name", SHIPPED)
def test_it_replies_in_firefox_too(firefox, page_of, name):
    firefox.navigate(page_of(f"builtin:{name}").as_uri())
    assert firefox.execute_script(f"return ({BOT_OPENS})()") == 1


def test_a_host_that_forbids_the_worker_is_named_as_the_cause(offline, page_of):
    policy, exported = {"Content-Security-Policy": "worker-src 'self'"}, page_of("gonnect")
    with offline.new_page() as page:
        page.route("**/bot", lambda route: route.fulfill(path=exported, headers=policy))
        page.goto("http://localhost/bot")
        page.locator("#detail", has_text="security policy").wait_for()
        assert "worker-src blob:" in page.inner_text("#detail")


def test_firefox_names_that_cause_too(firefox, page_of, tmp_path):
    page = page_of("gonnect").read_bytes().replace(b"worker-src blob:;", b"", 1)
    (tmp_path / "bot.html").write_bytes(page)
    firefox.navigate((tmp_path / "bot.html").as_uri())
    assert "worker-src blob:" in firefox.execute_script(f"return ({BOT_OPENS})().catch(String)")


def test_an_engine_that_stops_answering_is_reported_and_started_again(offline, page_of):
    def ask(route):
        return f'modules["api.js"].ask("{route}", {{}}).then(Object.keys, String)'

    with offline.new_page() as page:
        page.clock.install()
        page.goto(page_of("gonnect").as_uri())
        page.locator("#headline", has_text="Your move").wait_for()
        hang = 'modules["engine/engine.js"].Engine.prototype.hang = () => { for (;;); }'
        page.workers[0].evaluate(f"() => {{ {hang} }}")
        page.evaluate(f"() => {{ window.hung = {ask('hang')} }}")
        page.clock.run_for(30_000)
        assert "The bot has stopped answering" in page.evaluate("hung")
        assert "levels" in page.evaluate(ask("config"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("Rules.prototype.observe = () => { for (;;); }", "no answer in 3 seconds"),
        (
            "Rules.prototype.observe = () => new Uint8Array(40 * 169)",
            "its rules get the planes wrong on size 3",
        ),
        (
            "Network.prototype.evaluate = () => ({ logits: new Float32Array(169), value: 0 })",
            "its network",
        ),
        ("Rules.prototype.follow = () => { throw new Error('a trap'); }", "a trap"),
    ],
)
def test_an_export_whose_engine_is_wrong_writes_nothing(cli, monkeypatch, tmp_path, fault, cause):
    kind, sound = fault.partition(".")[0], trial.bundle("trial.js")
    broken = f'{sound}modules["engine/{kind.lower()}.js"].{fault};'
    monkeypatch.setattr(trial, "bundle", lambda entry: broken)
    if "seconds" in cause:
        monkeypatch.setattr(trial, "SECONDS", 1)
    status, _, error = cli("export", "builtin", tmp_path / "bot.js")
    assert status == 1 and "failed its trial" in error and cause in error
    assert not any(tmp_path.iterdir())


def test_pages_have_titles_of_their_own(cli, page_of, bot_of, tmp_path):
    (bot := tmp_path / "a&b.onnx").write_bytes(bot_of("gonnect").read_bytes())
    assert cli("export", bot, tmp_path / "bot.html")[0] == 0
    pages = page_of("builtin:twixt"), tmp_path / "bot.html"
    titles = [re.search("<title>(.*)</title>", p.read_text(encoding="utf-8"))[1] for p in pages]
    assert titles == ["TwixT · Gonnect Zero", "Gonnect: a&amp;b.onnx · Gonnect Zero"]
