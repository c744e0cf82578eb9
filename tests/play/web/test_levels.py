import threading

import numpy as np
import pytest
from players.stand_ins import StandIn, board_after, bot_with, centrality

from gonnect import load_player
from gonnect.play.web.levels import LEVELS, MAX_SECONDS, as_given


def choices(level, board, count):
    """Of a bot whose network likes a point the better, the nearer it is to the centre."""
    bot = bot_with(StandIn(lambda planes: 3 * centrality(planes), lambda planes: 0.5))
    random = np.random.default_rng(0)
    return [level.choose(bot.fork(random), board, threading.Event(), random) for _ in range(count)]


def test_the_lower_the_level_the_more_often_it_overlooks_the_best_move():
    found = [choices(level, board_after("A1 A9", 9), 60).count("E5") for level in LEVELS[:10:3]]
    assert found == sorted(set(found)) and found[0] < 20 and found[-1] == 60


def test_even_a_beginners_mistakes_are_among_the_networks_better_moves():
    found = set(choices(LEVELS[0], board_after("A1 A9", 9), 100))
    assert len(found) > 8 and all(move[0] in "CDEFG" and move[1] in "34567" for move in found)


def test_a_beginner_never_misses_a_win_in_one():
    board, random = board_after("A1 E1 A2 E2 A3 E3 A4 E4", 5), np.random.default_rng(0)
    assert set(choices(LEVELS[0], board, 30)) == {"A5"}
    rave = load_player("rave", seed=0)
    assert {LEVELS[0].choose(rave, board, threading.Event(), random) for _ in range(9)} == {"A5"}


def test_no_level_swaps_by_an_oversight():
    assert set(choices(LEVELS[0], board_after("A1", 5, swap=True), 30)) == {"C3"}


@pytest.mark.parametrize(
    ("spec", "visits", "seconds"),
    [("rave@80", 80, MAX_SECONDS), ("rave@2s", None, 2), ("rave@900s", None, MAX_SECONDS)],
)
def test_a_budget_in_the_players_name_is_a_level_within_the_time_limit(spec, visits, seconds):
    player = load_player(spec)
    budget = as_given(player).budget(player, threading.Event())
    assert (budget.visits, budget.seconds) == (visits, seconds)
