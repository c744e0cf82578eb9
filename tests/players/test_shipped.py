"""The bots that come with the package, and how they are named."""

from contextlib import nullcontext

import pytest
from players.scripted import Scripted, plans_for
from tiny import stage_of

from gonnect import BadInput, Board, load_player, match
from gonnect.errors import UnknownBoard
from gonnect.games import load_game
from gonnect.games.registry import game_names, is_ours
from gonnect.inference.bot_file import BotFile
from gonnect.players import default_player
from gonnect.players.locate import shipped_bot

FILES = sorted(shipped_bot("gonnect").parent.glob("*.onnx"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_fits_its_game_and_has_its_row_in_the_cards(path):
    bot, game = BotFile.read(path), load_game(path.stem)
    bot.check(game, path.name)
    assert game.size in bot.info.sizes
    assert f"`builtin:{game.name}`" in path.with_name("README.md").read_text(encoding="utf-8")


def test_every_game_of_ours_has_one():
    assert {path.stem for path in FILES} == set(filter(is_ours, game_names()))


def test_together_they_are_under_20_megabytes():
    assert sum(path.stat().st_size for path in FILES) < 20e6


@pytest.mark.slow
@pytest.mark.parametrize("name", [path.stem for path in FILES])
def test_each_beats_random_moves_on_its_standard_board(name):
    assert match(f"builtin:{name}@4", "random", games=20, seed=1).score > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "plan"), [(path.stem, plan) for path in FILES for plan in plans_for(path.stem)]
)
def test_the_default_opponent_wins_every_game_against_a_plain_plan(name, plan):
    assert match(default_player(name), Scripted(plan), game=name, games=4, seed=1).wins == 4


@pytest.mark.parametrize("size", [13, 15])
@pytest.mark.parametrize(("opening", "swaps"), [("G7", True), ("A1", False)])
def test_hex_swaps_the_centre_even_of_a_board_larger_than_it_has_learned(size, opening, swaps):
    board = Board(size, "hex", swap=True)
    board.play(opening)
    with pytest.warns(UnknownBoard) if size > 13 else nullcontext():
        assert (load_player("builtin:hex@16", seed=1).choose(board) == "swap") == swaps


def test_a_bare_builtin_follows_the_game_and_is_otherwise_gonnects(cli):
    for spec, game, plays in ("builtin", None, "gonnect"), ("Builtin:HEX@3", "y", "hex"):
        assert load_player(spec, game=game).file.info.game == plays
    assert match("builtin@1", "random", game="hex", size=4, games=1).game == "hex"
    assert cli("match", "builtin@1", "random", "--game", "hex", "--size", 4, "--games", 1)[0] == 0
    config = stage_of("game=hex", "init=builtin", "device=cpu")
    assert config.model["channels"] == load_player("builtin:hex").file.info.architecture["channels"]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("builtin:clumps", "no bot comes with clumps"), ("builtin:../hex", "there is no game")],
)
def test_a_bot_that_is_not_shipped_is_refused(spec, cause):
    with pytest.raises(BadInput, match=cause):
        load_player(spec)


def test_a_bot_says_when_a_board_is_new_to_it(cli):
    arguments = "match", "builtin:havannah@1", "random", "--games", 1
    assert "not trained on size 9, only up to size 8" in cli(*arguments, "--size", 9)[2]
    assert "not trained" not in cli(*arguments)[2]
