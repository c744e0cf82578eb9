"""Every command, for the games besides Gonnect, one of which is from another package."""

import io
import json

import pytest
from tiny import LEARNING, metrics, stage_of, tiny_config

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.play.gtp.engine import Engine
from gonnect.runs import Run
from gonnect.training import train

SIZES = {"hex": 5, "y": 6, "havannah": 3, "clumps": 4}


@pytest.fixture(
    scope="module", params=["hex", pytest.param("y", marks=pytest.mark.slow), "havannah", "clumps"]
)
def trained(request, tmp_path_factory):
    game, path = load_game(request.param, SIZES[request.param]), tmp_path_factory.mktemp("game")
    settings = f"game={game.name}", f"size={game.size}", "checkpoint.max_seconds=1"
    train(tiny_config(path, *settings, *LEARNING))
    return game, path


def test_it_learns_and_every_command_takes_the_game_from_the_bot(trained, cli, tmp_path):
    game, run = trained
    assert f"games/ended_by_{game.endings[0]}" in metrics(run)[-2]
    first, last = (load_player(f"{path}@1") for path in (Run(run).checkpoints()[0], run))
    assert play_match(last, first, game, 300, seed=0, threads=1).elo.low > 100

    def figures(*arguments):
        status, out, err = cli(*arguments, "--json", "--seed", 1)
        assert status == 0, err
        return json.loads(out)

    bot = tmp_path / "bot.onnx"
    assert cli("export", run, bot)[0] == 0
    match = figures("match", f"{bot}@4", "random", "--games", 2, "--swap", "--sgf", tmp_path)
    assert (match["game"], match["size"]) == (game.name, game.size)
    plots = "--plot", tmp_path / "plot.svg"
    openings = figures("openings", f"{bot}@2", *plots)
    assert set(openings["chances"]) == set(Board(game.size, game.name).legal_moves())
    review = figures("analyze", tmp_path / "game-00001.sgf", "--player", f"{bot}@2", *plots)
    assert review["game"] == game.name and review["moves"]
    results = "--results", tmp_path / "results.jsonl"
    assert len(figures("rate", f"{bot}@2", "--games", 8, *results)["players"]) == 2

    status, _, err = cli("match", bot, "random", "--game", "gonnect")
    assert status == 2 and f"plays {game.name}, not gonnect" in err


def test_builtin_refuses_another_game_by_name(cli):
    status, _, err = cli("match", "builtin:gonnect", "random", "--game", "havannah")
    assert status == 2 and "plays gonnect, not havannah" in err


@pytest.mark.parametrize("name", SIZES)
def test_with_no_player_named_the_terminal_takes_the_games_own(name, cli, monkeypatch, tmp_path):
    player = "rave@10000" if name == "clumps" else f"builtin:{name}@200"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nhint\nsave\n"))
    status, out, _ = cli("play", "--game", name, "--size", 4, "--no-swap")
    assert status == 0 and f"{player} plays" in out and "Hint:" in out
    assert load_game(name).wording.goal in out

    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    status, out, _ = cli("play", "--load", f"{name}-1.sgf")
    assert status == 0 and f"against {player}" in out and "Moves: B2" in out


@pytest.mark.parametrize("name", ["hex", "y", "havannah"])
def test_gtp_plays_a_whole_game_on_a_board_given_as_hex_programs_give_it(name):
    engine, board = Engine(load_player("rave@20"), load_game(name)), Board(4, name)
    engine.execute("boardsize", ["4", "4"])
    while not board.is_over:
        board.play(engine.execute("genmove", [board.turn]))
    assert engine.execute("showboard", []) == f"\n{board}"


@pytest.mark.parametrize(
    ("game", "size", "winning"),
    [
        ("hex", 3, "A2 A3 B2 C1 C2"),  # The well-known maps of these two sizes.
        ("hex", 4, "A4 B3 C2 D1"),
    ],
)
def test_the_solver_finds_hexs_winning_openings(game, size, winning, cli):
    moves = json.loads(cli("solve", "--game", game, "--size", size, "--json")[1])["moves"]
    assert sorted(move for move, value in moves.items() if value == 1) == winning.split()


@pytest.mark.parametrize(
    ("name", "size", "opening"),
    [
        ("y", 4, "A1"),
        ("havannah", 3, "C3 A1 B2 D4 E5 C1 D2 B4 C2 D3 B3"),
        ("clumps", 3, "B2 A1 A2"),
    ],
)
def test_the_solver_agrees_with_plain_minimax(name, size, opening, cli):
    known = {}

    def value(board, colour):
        if board.is_over:
            return 0 if board.winner is None else 1 if board.winner == colour else -1
        if (key := board.state()[:5].tobytes() + str(board).encode()) not in known:
            known[key] = (max if board.turn == colour else min)(values(board, colour).values())
        return known[key]

    def values(board, colour):
        afters = {move: board.copy() for move in board.legal_moves()}
        return {move: after.play(move) or value(after, colour) for move, after in afters.items()}

    board = Board(size, name, swap=False)
    for move in opening.split():
        board.play(move)
    solved = json.loads(
        cli("solve", "--game", name, "--size", size, "--moves", opening, "--json")[1]
    )
    assert solved["moves"] == values(board, board.turn)


def test_the_default_boards_suit_each_games_shape():
    sizes = [stage_of("game=havannah", f"preset={p}").size for p in ("quick", "cpu", "gpu")]
    assert sizes == [4, 5, 8]
    config = stage_of("game=y", "size=13")
    assert [config.size_at(0, spent) for spent in (0, 0.2, 0.4)] == [9, 12, 13]
