"""What a bot's style does to its search."""

import pytest
from players.stand_ins import StandIn, board_after, bot_with, centrality
from sample_games import every_game, played_out

from gonnect import load_player
from gonnect.games import load_game
from gonnect.players.locate import has_shipped_bot
from gonnect.players.style import Style
from gonnect.search.tree import NONE, ROOT

GAMES = every_game("gonnect", "hex", "twixt", "coil", "onyx")


def test_a_search_that_plays_otherwise_has_another_version():
    """If the visits change, raise SEARCH_VERSION, or stored results of the old search count."""
    bot = bot_with(StandIn(centrality, lambda planes: (planes[0] - planes[1])[1:4, 1:4].mean()), 60)
    visits = [each.visits for each in bot.analyse(board_after("C3 B2", 5)).candidates[:6]]
    assert (bot.identity.rpartition(",")[2], visits) == ("search=1", [25, 23, 1, 1, 1, 1])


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
