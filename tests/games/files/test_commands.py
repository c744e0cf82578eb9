"""A game from a file in the commands, and what becomes of its stored work when it changes."""

import json
import re
from dataclasses import replace

import pytest
from games.files.test_python import CROSSWAY
from games.files.test_yaml import TINY
from tiny import contents, tiny_config

from gonnect import BadInput, load_player, match
from gonnect.games import load_game, registry
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import shipped_bot
from gonnect.records import parse_record, to_sgf
from gonnect.training import load_config, train

CHANGED = TINY.replace("  - [b, d]\n", "")


@pytest.fixture
def bot(write, tmp_path):
    """Y's network, as a bot of the file. The process then forgets the file."""
    game, file = load_game(write("tiny.yaml", TINY)), BotFile.read(shipped_bot("y"))
    info = replace(file.info, game="tiny", sizes=[game.size])
    (tmp_path / "bot.onnx").write_bytes(BotFile.create(file.model, info).to_bytes())
    registry._from_files.clear()
    return "bot.onnx"


def test_a_bot_carries_its_game_and_refuses_a_changed_one(bot, write, cli):
    write("tiny.yaml", CHANGED)
    status, out, err = cli("match", f"{bot}@2", "random", "--games", 2, "--json", "--sgf", "games")
    assert status == 0 and json.loads(out)["game"] == "tiny", err
    assert cli("analyze", "games/game-00001.sgf", "--player", f"{bot}@2")[0] == 0
    status, _, err = cli("match", bot, "random", "--game", "tiny.yaml")
    assert status == 2 and "The game has changed" in err
    with pytest.raises(BadInput, match="The game has changed"):
        match(bot, "random", game="tiny.yaml")
    assert match(f"{bot}@2", "random", games=2).game == "tiny"


def test_a_run_carries_its_game_and_a_changed_one_moves_nothing(write, cli, tmp_path):
    run, short = tmp_path / "run", ("size=3", "samples=300")
    train(tiny_config(run, f"game={write('Tiny.yaml', TINY)}", *short))
    write("Tiny.yaml", CHANGED)
    before = contents(run)
    for start in "resume=run", "fork=run":
        status, _, err = cli("train", start, "game=Tiny.yaml", "samples=600")
        assert status == 2 and "The game has changed" in err and contents(run) == before
    registry._from_files.clear()
    assert train(load_config("resume=run", "samples=600")).counters.samples >= 600
    registry._from_files.clear()
    assert json.loads(cli("games", run, "--json")[1])["passed_over"] == 0

    write("code.py", "open('ran', 'w')")
    config = run / "config.yaml"
    config.write_text(config.read_text().replace("game: tiny", "game: code.py"))
    assert cli("train", "resume=run")[0] == cli("games", run)[0] == 2
    assert not (tmp_path / "ran").exists()


def test_a_python_game_is_named_again(write, cli, tmp_path):
    train(tiny_config(tmp_path / "run", f"game={write('crossway.py', CROSSWAY)}", "samples=300"))
    registry._from_files.clear()
    for command in ("match", "run", "random"), ("train", "resume=run"), ("games", "run"):
        status, _, err = cli(*command)
        assert status == 2 and "name that game's .py file" in err
    assert cli("match", "run@2", "random", "--games", 2, "--game", "crossway.py")[0] == 0


def test_proofs_of_another_version_are_refused_and_kept(write, cli, tmp_path):
    command = "solve", "--game", write("tiny.yaml", TINY), "--proofs", "proofs.npz"
    assert cli(*command)[0] == cli(*command)[0] == 0
    before = (tmp_path / "proofs.npz").read_bytes()
    write("tiny.yaml", CHANGED)
    status, _, err = cli(*command)
    assert status == 2 and "The game has changed" in err
    assert (tmp_path / "proofs.npz").read_bytes() == before


def test_a_record_is_read_by_the_files_names(write):
    text = TINY.replace("a: ", "120: ").replace("[a", "[120").replace(" a]", " p120]")
    text = re.sub(r"\b([bd])\b", r"\1x2", text)
    record = parse_record("P120 bx2 DX2", game=write("Tiny.yaml", text))
    assert parse_record(to_sgf(record)).board.moves == record.board.moves == ["p120", "bx2", "dx2"]


def test_neither_a_bot_nor_a_record_can_name_code_to_run(write, tmp_path):
    write("code.py", "open('ran', 'w')")
    file = BotFile.read(shipped_bot("y"))
    info = replace(file.info, game="code.py", version="0")
    (tmp_path / "bot.onnx").write_bytes(BotFile.create(file.model, info).to_bytes())
    with pytest.raises(BadInput, match="damaged"):
        load_player("bot.onnx")
    for text in "(;GM[code.py]RU[code.py];B[a1])", '{"game": "code.py", "moves": ["a1"]}':
        with pytest.raises(BadInput):
            parse_record(text)
    assert not (tmp_path / "ran").exists()
