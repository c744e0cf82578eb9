"""`gonnect export bot.js`, as an app uses it: in Node, in a browser, and from TypeScript."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gonnect import Board
from gonnect.cli import main

ROOT = Path(__file__).parents[3]
MANUAL = re.findall(r"```js\n(.*?)```", (ROOT / "docs/module.md").read_text(encoding="utf-8"), re.S)
WHOLE_GAME = """
    let position = bot.play({ size: bot.sizes[0] });
    const legal = [];
    while (!position.isOver) {
        legal.push(bot.legalMoves(position));
        position = bot.play(position, (await bot.choose({ ...position, visits: 4 })).move);
    }
    return { position, legal };"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A folder with bot.js."""
    folder = tmp_path_factory.mktemp("app")
    (folder / "package.json").write_text('{"type": "module"}')
    assert main(["export", "builtin", str(folder / "bot.js")]) == 0
    return folder


@pytest.fixture(scope="module")
def node(app, missing_tool):
    program = shutil.which("node") or missing_tool("node is not on the PATH")

    def run(script):
        command = [program, "--input-type=module", "--eval", script]
        return subprocess.run(
            command, cwd=app, stdout=subprocess.PIPE, timeout=120, check=True
        ).stdout

    return run


def with_bot(body, file="bot.js"):
    return f"""async () => {{
        const {{ load, IllegalMove }} = await import("./{file}");
        const bot = await load();
        {body} }}"""


def answer(node, body, file="bot.js"):
    return json.loads(node(f"console.log(JSON.stringify(await ({with_bot(body, file)})()))"))


def assert_is_a_game(name, position, legal):
    board = Board(position["size"], name)
    for move, steps in zip(position["moves"], legal, strict=True):
        assert sorted(steps) == sorted(board.legal_steps())
        board.play(move)
    assert board.is_over and (board.winner, board.swapped) == (
        position["winner"],
        position["swapped"],
    )
    assert position["stones"] == {p: c for c in ("black", "white") for p in board.stones(c)}


def test_it_plays_a_whole_game_in_node(node):
    assert_is_a_game("gonnect", **answer(node, WHOLE_GAME))


def test_it_plays_a_whole_game_in_a_browser(offline, app):
    with offline.new_page() as page:
        page.route("**/", lambda route: route.fulfill(body="", content_type="text/html"))
        page.route("**/bot.js", lambda route: route.fulfill(path=app / "bot.js"))
        page.goto("http://localhost/")
        assert_is_a_game("gonnect", **page.evaluate(with_bot(WHOLE_GAME)))


def test_a_turn_of_several_steps_is_played_whole_or_step_by_step(node, app, cli):
    assert cli("export", "builtin:double-star", app / "star.mjs")[0] == 0
    assert (app / "star.d.mts").exists()
    steps = """
        const opened = bot.play({}, bot.legalMoves()[0]), [a, b] = bot.legalMoves(opened);
        const half = bot.play(opened, a), rest = await bot.choose({ ...half, visits: 2 });
        const whole = bot.play(opened, `${a}+${b}`);
        return [a, half, bot.play(half, b), whole, bot.play(half, rest.move)];"""
    first, half, stepped, whole, finished = answer(node, steps, "star.mjs")
    assert (half["picks"], len(half["moves"])) == ([first], 1)
    assert stepped == whole and (whole["picks"], len(whole["moves"])) == ([], 2)
    assert finished["moves"][1].startswith(f"{first},")


def test_it_takes_a_win_and_a_strong_opening_and_keeps_its_budget(node):
    win, swap, analysis = answer(
        node,
        """return [
            await bot.choose({ size: 3, moves: ["a1", "C1", "A2", "C2"], level: bot.levels[0] }),
            await bot.choose({ moves: ["G7"], visits: 8 }),
            await bot.analyse({ size: 9, moves: ["C3", "E5"], visits: 30 }),
        ];""",
    )
    assert win == {"move": "A3", "value": 1}
    assert swap["move"] == "swap" and swap["value"] > 0
    assert analysis["visits"] == 30 == 1 + sum(c["visits"] for c in analysis["candidates"])
    assert analysis["move"] == analysis["candidates"][0]["line"][0]


def test_a_mistake_of_the_app_is_named(node):
    mistakes = {
        'bot.play({ moves: ["C3"] }, "C3")': "IllegalMove: C3 is illegal: the point is occupied",
        'bot.play({ moves: "C3 E5" })': "TypeError: moves must be given by name",
        "bot.play({}, 7)": "TypeError: a move must be given by name",
        "bot.legalMoves({ size: 40 })": "RangeError: size 40 is out of range",
        'bot.play({ moves: ["A2", "C3", "B1"] }, "A1")': "IllegalMove: A1 is illegal: suicide",
        'bot.play({ setup: { turn: "red" } })': 'RangeError: the turn is "black" or "white"',
        "bot.choose({ visits: 0 })": "RangeError: visits must be a whole number from 1",
        "bot.choose({ seconds: NaN })": "RangeError: seconds must be a number above 0",
        'bot.choose({ level: "toString" })': "RangeError: there is no level toString",
        "bot.analyse({ seconds: 1e6, signal: AbortSignal.timeout(1) })": "DOMException: ",
    }
    calls = ", ".join(f"async () => {call}" for call in mistakes)
    named = "(error) => `${error.constructor.name}: ${error.message}`"
    found = answer(node, f"return Promise.all([{calls}].map((call) => call().catch({named})));")
    assert [error[: len(start)] for error, start in zip(found, mistakes.values(), strict=True)] == [
        *mistakes.values()
    ]


def test_the_manuals_examples_run_and_have_the_right_types(node, app, missing_tool):
    script = "".join(MANUAL)
    assert node(script)
    tsc = shutil.which("tsc", path=ROOT / "node_modules/.bin") or missing_tool("npm install first")
    (app / "app.ts").write_text(f"{script}// @ts-expect-error\nbot.choose({{ visits: 'many' }});\n")
    subprocess.run(
        [tsc, "--noEmit", "--strict", "--module", "nodenext", "app.ts"], cwd=app, check=True
    )


def test_it_is_small_and_replaces_only_files_of_its_own(cli, app, tmp_path):
    assert cli("export", "builtin", shutil.copy(app / "bot.js", tmp_path))[0] == 0
    text = (app / "bot.js").read_text(encoding="utf-8")
    assert len(text) < 3e6 and "// Permission is hereby granted" in text
    for mine in tmp_path / "bot.d.ts", tmp_path / "bot.js":
        mine.write_text("// Mine")
        status, _, error = cli("export", "builtin", tmp_path / "bot.js")
        assert status == 2 and mine.name in error and mine.read_text() == "// Mine"
