"""What a bot's style does to its search."""

import pytest
from sample_games import every_game, played_out

from gonnect import load_player
from gonnect.games import load_game
from gonnect.players.locate import has_shipped_bot
from gonnect.players.style import Style
from gonnect.search.tree import NONE, ROOT

GAMES = every_game("gonnect", "hex", "twixt", "coil", "onyx")


def test_stored_ratings_still_know_a_bot_whose_play_is_unchanged():
    released = "c=1.1,fpu=0.2,sharpness=0.65,variety=0.05,temperature=0,exact=0"
    assert load_player("builtin@16").identity.endswith(f"@16,{released}")
    plain = "builtin@17,fpu=0.2,sharpness=0.65,variety=0.05,caution=0,focus=0,merge=false"
    assert load_player(plain).identity.endswith(f"@17,{released}")
    assert load_player("builtin@17").identity.endswith("caution=0.6,focus=0.2,merge=1")
    assert load_player("builtin@16,merge=true").identity.endswith("exact=0,merge=1")


def test_too_few_planes_to_tell_positions_apart_are_not_merged():
    assert [Style().search_settings(load_game(), count).merges for count in (3, 4)] == [False, True]


@pytest.mark.parametrize("name", [each for each in GAMES if has_shipped_bot(each.values[0])])
def test_a_merged_position_has_the_moves_of_each_way_to_it(name):
    bot, ended = load_player(f"builtin:{name}@600,sharpness=1", seed=0), played_out(name, 0)
    merged = 0
    for length in 2, len(ended.moves) // 4, len(ended.moves) // 2:
        board = ended.initial()
        for move in ended.moves[:length]:
            board.play(move)
        bot.analyse(board)
        thinker, game = bot._thinkers[True], board.game
        forest = thinker.search.forest
        names = dict(zip(game.symmetries[thinker.symmetries[0]], game.move_names, strict=True))
        waiting = [(ROOT, board)]
        for at, here in waiting:
            home = forest.nodes[0, forest.nodes[0, at]["home"]]
            edges = forest.edge_moves[0, home["first_edge"] :][: home["edges"]]
            assert {names[m] for m in edges} in (set(), {*here.legal_steps()} - {"swap"})
            merged += home["home"] != at
            child = home["child"] if home["home"] == at else NONE
            while child != NONE:
                waiting.append((child, after := here.copy()))
                after.step(names[forest.nodes[0, child]["move"]])
                child = forest.nodes[0, child]["sibling"]
    assert merged
