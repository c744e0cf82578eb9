"""Exported pages in a real browser with the network off, against the same things in Python."""

import json
import os
import shutil
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
from games.files.test_python import CROSSWAY
from sample_games import every_game, played_out

from gonnect import BadInput, Board, load_player
from gonnect.evaluation.analysis.review import find_mistakes
from gonnect.games import SWAP, batch, load_game, registry
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session
from gonnect.play.web import study, views
from gonnect.play.web.levels import LEVELS
from gonnect.records import Record, list_games, parse_record, read_record, to_json, to_sgf

ROOT = Path(__file__).parents[3]
GAMES = "gonnect", "hex", "clumps"
# Coil has opening stones, turns of several steps, and a pass that decides the colours.
COIL = pytest.param("coil", marks=pytest.mark.slow)
# Kernels of its own, a lattice, a graph, a plug-in, links that bar the way, and a score.
EVERY_GAME = every_game(*GAMES, "pex", "twixt", "double-star")
CASES = json.loads((ROOT / "tests/records/cases.json").read_text(encoding="utf-8"))

STEPS = """({ steps, ...game }) => {
    let board = engine.board(game);
    return JSON.stringify(steps.map((pick) => {
        const { rules, state } = board;
        const planes = btoa(String.fromCharCode(...rules.observe(state)));
        const legal = board.legalSteps();
        const here = { ...game, moves: board.moves, picks: board.begun };
        const answer = engine.play({ game: here, pick });
        board = board.afterStep(pick);
        return { planes, legal, answer };
    }));
}"""
MIRRORED = """game => {
    const board = engine.board(game);
    return board.rules.symmetries.map((_, symmetry) => [...board.stateUnder(symmetry)]);
}"""
NETWORK = """game => {
    const board = engine.boards(game).at(-1);
    const { rules, state } = board;
    const { logits, value } = engine.bot.network.evaluate(rules.observe(state), rules.shape);
    return { policy: [...logits], value, ownership: engine.bot.ownership(board) };
}"""
OPEN = """({ bytes, options }) => {
    try {
        const opened = engine.open({ bytes: new Uint8Array(bytes), ...options });
        return { ...opened, ...(opened.record && engine.write({ game: opened.record })) };
    } catch (error) {
        return { refused: error.message };
    }
}"""


def random_game(name, size, seed, most=10_000):
    board, random = Board(size, name), np.random.default_rng(seed)
    while board.is_mid_turn or not (board.is_over or len(board.moves) >= most):
        steps = board.legal_steps()
        reverses = len(board.moves) == 1 and seed % 2 and {SWAP, "pass"} & {*steps}
        board.step(max(reverses) if reverses else random.choice(steps))
    return board


def as_json(value):
    return json.loads(json.dumps(value))


def sent(board):
    return {"size": board.size, "swap": board.swap, "moves": board.moves}


def planes_of(board, bot):
    return batch.observations(board.game, board.state()[None], len(bot.info.planes))


def asked(engine, route, **message):
    return engine(f"message => engine.{route}(message, signal)", message)


@pytest.mark.parametrize("name", EVERY_GAME)
def test_random_games_have_the_native_moves_planes_and_results(engine_of, bot_of, name):
    engine, bot, sizes = engine_of(name), BotFile.read(bot_of(name)), load_game(name).sizes
    second = sizes[:2][-1]  # A board from a file has only one.
    for seed, size in enumerate([*sizes[:3], second, sizes[-1]]):
        played = random_game(name, size, seed, most=10_000 if size in sizes[:3] else 20)
        replayed = engine("game => JSON.stringify(engine.replay({ game }))", sent(played))
        assert json.loads(replayed) == as_json(views.whole_game(played))
        board = played.initial()
        steps = json.loads(engine(STEPS, sent(board) | {"steps": played.steps}))
        for found, step in zip(steps, played.steps, strict=True):
            assert found["legal"] == [each for each in board.legal_steps() if each != SWAP]
            assert b64decode(found["planes"]) == planes_of(board, bot).tobytes()
            assert found["answer"] == as_json(views.picked(board, step))
            board.step(step)
    board = random_game(name, second, seed=1, most=3)
    mirrored = [board.state(symmetry).tolist() for symmetry in range(len(board.game.symmetries))]
    assert engine(MIRRORED, sent(board)) == mirrored


@pytest.mark.slow
def test_a_game_from_a_python_file_is_played_as_natively(engine_of, bot_of, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_from_files", {})
    (file := tmp_path / "crossway.py").write_text(CROSSWAY, encoding="utf-8")
    name = load_game(file).name
    test_random_games_have_the_native_moves_planes_and_results(engine_of, bot_of, name)


@pytest.mark.parametrize("name", EVERY_GAME)
def test_the_bot_makes_whole_turns(engine_of, name):
    board = Board(load_game(name).sizes[:2][-1], name)
    for level in "beginner", "strong", "beginner", "club":
        if not board.is_over:
            step = asked(engine_of(name), "reply", game=sent(board), level=level)["step"]
            assert step == as_json(views.steps(board, [step["move"]])[0])
            board.play(step["move"])


@pytest.mark.slow
def test_pegs_that_are_set_up_in_order_get_the_native_links(engine_of):
    order = ["D5", "B4", "C3", "D3"]
    board = Board.from_stones(6, order[::2], order[1::2], "black", "twixt", order=order)
    native, engine = as_json(views.whole_game(board)), engine_of("twixt")
    assert asked(engine, "replay", game=native["game"]) == native
    mirrored = [board.state(symmetry).tolist() for symmetry in range(len(board.game.symmetries))]
    assert engine(MIRRORED, native["game"]) == mirrored
    link = "https://club.example/#size=6&black=C3,D5&white=B4,D3&order=D5,B4,C3,D3&turn=black"
    for text in to_sgf(Record(board)), link:
        assert opened(engine, text.encode())["record"]["start"] == native["game"]["setup"]


def test_the_built_in_bot_matches_its_test_vectors(engine_of):
    for position in json.loads((ROOT / "docs/test-vectors.json").read_text())["positions"]:
        found = engine_of("gonnect")(NETWORK, {key: position[key] for key in ("size", "moves")})
        assert found["policy"] == pytest.approx(position["policy"], abs=0.001)
        assert found["value"] == pytest.approx(position["value"], abs=0.001)


@pytest.mark.parametrize("name", ["gonnect", "hex", "clumps"])
def test_the_network_answers_as_onnx_runtime_does(engine_of, bot_of, name):
    player = load_player(bot_of(name))
    session, ownership = Session(player.file.model), study.ownership_by(player)
    for size in 4, 5, load_game(name).sizes[-1], 4:
        board = random_game(name, size, seed=size, most=size - 1)
        found = engine_of(name)(NETWORK, sent(board))
        policy, value = session(planes_of(board, player.file))
        assert found["policy"] == pytest.approx(policy[0], abs=1e-4)
        assert found["value"] == pytest.approx(value[0], abs=1e-4)
        assert found["ownership"] == pytest.approx(ownership(board), abs=1e-4)


def test_the_search_visits_what_the_native_one_does(engine_of, bot_of, monkeypatch):
    """With a leaf at a time, and enough visits to merge. Hex has two symmetries to draw."""
    monkeypatch.setattr("gonnect.players.thinker.MAX_WIDTH", 1)
    board = random_game("hex", 4, seed=2, most=3)
    native = [
        {c.move: (c.visits, pytest.approx(c.value, abs=1e-4)) for c in found.candidates if c.visits}
        for seed in range(12)
        for found in [load_player(f"{bot_of('hex')}@900,exact=1", seed=seed).analyse(board)]
    ]
    search = "([game, budget]) => engine.bot.analyse(engine.boards(game).at(-1), budget, signal)"
    asking = [sent(board), {"visits": 900, "seconds": 60}]
    for _ in range(6):
        found = engine_of("hex")(search, asking)["candidates"]
        assert {c["move"]: (c["visits"], c["value"]) for c in found} in native


def test_the_search_proves_a_win_that_an_untrained_network_cannot_see(engine_of):
    game = {"size": 3, "moves": ["B2"]}
    found = asked(engine_of("hex"), "analyse", game=game, milliseconds=30_000)
    assert (found["value"], found["proven"]) == (1, True)


def test_a_win_in_two_comes_before_a_longer_proven_one(engine_of):
    """Black's B2 joins B1, and has two ways to the other side."""
    short_win = """([game, found]) => {
        const { rules, state } = engine.board(game);
        return rules.moveNames[rules.shortWin(state, found)] ?? null;
    }"""
    game = {"size": 3, "moves": ["B1", "A1"]}
    moves = [
        engine_of("hex")(short_win, [game, {"visits": 50, "proof": proof, "proofLength": 7}])
        for proof in (0, 1)
    ]
    assert moves == [None, "B2"]


@pytest.mark.slow
def test_the_search_takes_a_games_forced_win_as_a_proof(engine_of):
    """White's E9 threatens two rings."""

    def analysed(moves, visits):
        search = (
            "([game, budget]) => engine.bot.analyse(engine.boards(game).at(-1), budget, signal)"
        )
        game, budget = {"size": 8, "moves": moves.split()}, {"visits": visits, "seconds": 60}
        found = engine_of("havannah")(search, [game, budget])
        return found["value"], found["proven"]

    moves = "A7 A4 B9 A8 B8 C8 B7 C7 C9 D9 B6 C6 B5 E8 C4 D6 C2"
    assert (analysed(moves, 2), analysed(f"{moves} E9", 160)) == ((1, True), (-1, True))


@pytest.mark.parametrize("level", [level.key for level in LEVELS])
def test_every_level_takes_a_win_in_one(engine_of, level):
    game = {"size": 3, "moves": ["A1", "C1", "A2", "C2"]}
    assert asked(engine_of("gonnect"), "reply", game=game, level=level)["step"]["move"] == "A3"


def test_a_beginner_plays_only_moves_that_the_network_likes(engine_of):
    board = random_game("gonnect", 9, seed=0, most=6)
    liked = [each.move for each in load_player("builtin@1").analyse(board).candidates[:24]]
    replies = (
        asked(engine_of("gonnect"), "reply", game=sent(board), level="beginner") for _ in range(30)
    )
    moves = {reply["step"]["move"] for reply in replies}
    assert len(moves) > 4 and moves <= {*liked}


def test_the_bot_takes_a_strong_first_move_over_and_does_not_offer_one(engine_of):
    def reply(*moves):
        game = {"size": 13, "swap": True, "moves": list(moves)}
        return asked(engine_of("gonnect"), "reply", game=game, level="strong")["step"]["move"]

    assert reply("G7") == SWAP and reply("A1") != SWAP
    points = np.reshape(Board(13).legal_moves(), (13, 13))
    middle, corners = points[4:9, 4:9], points[::12, ::12]
    openings = {reply() for _ in range(20)}
    assert len(openings) > 4 and not openings & {*middle.flat, *corners.flat}


@pytest.mark.parametrize("name", ["clumps", COIL])
def test_a_best_line_has_the_colours_of_its_stones(engine_of, name):
    board = random_game(name, 5, seed=0, most=3)
    found = asked(engine_of(name), "analyse", game=sent(board), milliseconds=100)
    assert found["candidates"][0]["move"] == board.game.steps_in(found["best"])[0]
    for candidate in found["candidates"]:
        assert candidate["colours"] == study.colours_along(board, candidate["line"])


@pytest.mark.parametrize("name", ["gonnect", "clumps", COIL])
@pytest.mark.parametrize("seed", range(2))
def test_the_graph_judges_moves_as_python_does(engine_of, name, seed):
    board = random_game(name, 5, seed)
    values = np.random.default_rng(seed).uniform(-0.5, 0.5, len(board.moves) + 1).tolist()
    found = asked(engine_of(name), "review", game=sent(board), values=values)["mistakes"]
    assert found == {str(m.number): m._asdict() for m in find_mistakes(values, board)}


def opened(engine, data, **options):
    return engine(OPEN, {"bytes": list(data), "options": options})


def assert_same_record(found, record):
    def rows(tree):
        keys = "parent", "move", "colour", "properties"
        return [[*(node[key] for key in keys), bool(node["problem"])] for node in tree["nodes"]]

    assert "record" in found, found
    native = to_json(record)
    assert found["record"] | {"nodes": rows(found["record"])} == native | {"nodes": rows(native)}
    assert found["sgf"].replace("\n", "") == to_sgf(record).replace("\n", "")
    assert len(found["notices"]) == len(record.notices)


def as_parameter(case):
    is_usual = case.get("game", "gonnect") in GAMES
    return pytest.param(case, id=case["name"], marks=[] if is_usual else [pytest.mark.slow])


@pytest.mark.parametrize("case", [*map(as_parameter, CASES)])
def test_a_record_is_read_and_written_as_in_python(engine_of, case):
    data, options = case["text"].encode(), case.get("options", {})
    if "refused" in case:
        game = case.get("game", "hex" if case["format"] in ("link", "json") else "gonnect")
        assert case["refused"] in opened(engine_of(game), data, number=1)["refused"]
        return
    game = parse_record(data, **options).board.game.name
    if case.get("games", 1) > 1:
        assert len(opened(engine_of(game), data)["games"]) == case["games"]
    options = options | {"game": game, "number": options.get("number", 1)}
    assert_same_record(opened(engine_of(game), data, **options), parse_record(data, **options))


@pytest.mark.parametrize("name", EVERY_GAME)
def test_what_python_writes_is_read_back(engine_of, name):
    board = played_out(name, seed=1)
    listed = f"{board.game.title}, size {board.size}\n{' '.join(board.steps)}"
    for text in to_sgf(Record(board, "A]\\", "李")), listed:
        found = opened(engine_of(name), text.encode(), lettering="standard")
        assert_same_record(found, parse_record(text, lettering="standard"))


@pytest.mark.parametrize(
    "data",
    [
        "(;CA[Latin-1]SZ[5]PB[Zoë];B[aa])".encode("latin-1"),
        "(;SZ[5]PB[Zoë];B[aa])".encode("latin-1"),
        b"(;SZ[5];B[ba];W[ee];B[ab];W[aa])",
        b"(;SZ[4]AB[ba][ab][bc]AW[ca][db][cc][bb];B[cb];W[bb])",
    ],
    ids=["Latin-1", "no CA", "suicide", "ko"],
)
def test_it_answers_as_the_server_does(engine_of, data):
    found = opened(engine_of("gonnect"), data)
    try:
        assert_same_record(found, parse_record(data))
    except BadInput as refusal:
        assert found["refused"] == str(refusal).partition("; this may be")[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis"])
def test_a_record_is_read_in_the_encoding_that_it_names(engine_of, encoding):
    data = "(;CA[Shift_JIS]SZ[5]\r\nPB[表];B[aa]C[一\r\n二])".encode(encoding)
    nodes = opened(engine_of("gonnect"), data)["record"]["nodes"]
    assert (nodes[0]["properties"], nodes[1]["properties"]) == ({"PB": ["表"]}, {"C": ["一\n二"]})


def test_a_file_of_several_games_is_listed_as_in_python(engine_of):
    data = b"(;SZ[5]PB[Ann]RE[B+R];B[aa];W[resign])(;SZ[5]EV[Cup]DT[2031-01-01])"
    games = opened(engine_of("gonnect"), data)["games"]
    assert [
        native | found for native, found in zip(list_games(data), games, strict=True)
    ] == list_games(data)


def test_a_whole_game_is_played_by_clicks_and_saved(open_tab, offline, page_of):
    tab = open_tab(offline, page_of("gonnect").as_uri())
    tab.click("G7")
    tab.has_moves(2)
    tab.shows("#headline", "Your move")
    tab.new_game("Black", size=3)
    tab.follow_hints()
    verdict, stones, board = (
        tab.page.inner_text("#headline"),
        tab.stones(),
        read_record(tab.save()).board,
    )
    yours, its = ("white", "black") if board.swapped else ("black", "white")
    assert board.is_over
    assert verdict == {yours: "You win!", its: "The bot wins", None: "A draw"}[board.winner]
    assert stones == {p: colour for colour in ("black", "white") for p in board.stones(colour)}
    tab.page.reload()
    tab.has_moves(len(board.moves))


def test_a_game_is_opened_and_studied(open_tab, offline, page_of):
    tab = open_tab(offline, page_of("gonnect").as_uri())
    tab.paste("A1 E1 A2 E2 A3 E3 A4 E4 C3 E5")
    tab.press("Previous move")
    tab.shows("#verdict", "Blunder: C3 cost Black 100%. A5 was better.")
    tab.press("Previous move")
    tab.shows("#lines li:first-child", "A5 100%")
    tab.click("A1")
    tab.shows("#detail", "A1 is illegal: the point is occupied")


def test_the_page_says_what_it_holds_and_names_stay_text(open_tab, offline, bot_of, cli, tmp_path):
    name = "<!--<script>&amp;'.onnx" if os.name == "posix" else "&amp;'.onnx"
    bot = shutil.copy(bot_of("clumps"), tmp_path / name)
    assert cli("export", f"{bot}@7", tmp_path / "bot.html")[0] == 0
    assert str(tmp_path) not in (tmp_path / "bot.html").read_text(encoding="utf-8")
    tab = open_tab(offline, (tmp_path / "bot.html").as_uri())
    tab.expect("#controls select").to_have_value("given")
    tab.press("Pass")
    tab.shows("#moves", "pass")
    tab.shows("#holds", f"{name}, trained on size 4")
    tab.shows("#holds", "Clumps, with the rules of clumps")
    for words in "Permission is hereby granted", "Redistribution and use":
        tab.shows("#licences", words)


def test_export_replaces_its_own_page_and_no_other(cli, tmp_path):
    page, mine = tmp_path / "bot.HTML", tmp_path / "index.html"
    mine.write_text("<p>My club</p>")
    assert cli("export", "builtin", page)[0] == 0
    assert cli("export", "builtin", page)[::2] == (0, "")  # Nor does it compile again.
    assert page.stat().st_size < 8e6
    status, _, error = cli("export", "builtin", mine)
    assert status == 2 and "not an exported page" in error and mine.read_text() == "<p>My club</p>"


def renamed(bot):
    bot.model.graph.initializer[0].name = "attention.weight"


def widened(bot):
    bot.model.graph.initializer[0].dims[:] = [32, 40, 1, 9]


def misshapen(bot):
    bot.model.graph.initializer[0].dims[:] = [40, 32, 3, 3]


def foreign(bot):
    bot.info.architecture["_target_"] = "mine.Tower"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (foreign, "its network is mine.Tower"),
        (renamed, "'attention.weight', for which a page has no layer"),
        (widened, "stem is not a 1x1 or 3x3 convolution"),
        (misshapen, "is damaged"),
    ],
)
def test_a_bot_that_a_page_cannot_run_is_refused_with_the_reason(
    cli, bot_of, tmp_path, change, cause
):
    change(bot := BotFile.read(bot_of("gonnect")))
    (tmp_path / "bot.onnx").write_bytes(BotFile.create(bot.model, bot.info).to_bytes())
    status, _, error = cli("export", tmp_path / "bot.onnx", tmp_path / "bot.html")
    assert status == 2 and cause in error and error.count("\n") == 1
    assert not (tmp_path / "bot.html").exists()
