import threading

import numpy as np
import pytest
from players.stand_ins import StandIn, board_after, bot_with, centrality

from gonnect import load_player
from gonnect.play.web.levels import LEVELS, MAX_SECONDS, as_given


def choices(level, board, count):
    """Of a bot whose network wants only the centre."""
    bot = bot_with(StandIn(lambda planes: 100 * centrality(planes), lambda planes: 0.5))
    random = np.random.default_rng(0)
    return [level.choose(bot.fork(random), board, threading.Event(), random) for _ in range(count)]


def test_a_beginner_mostly_misses_a_move_that_the_network_is_sure_of():
    board = board_after("A1 A5", 5)
    found = [choices(level, board, 60).count("C3") for level in LEVELS[:4]]
    assert found == sorted(found) and found[0] < 30 and found[-1] == 60


def test_a_beginner_never_misses_a_win_in_one():
    assert set(choices(LEVELS[0], board_after("A1 C1 A2 C2", 3), 30)) == {"A3"}


def test_no_level_swaps_by_a_slip():
    assert set(choices(LEVELS[0], board_after("A1", 5, swap=True), 30)) == {"C3"}


@pytest.mark.parametrize(
    ("spec", "visits", "seconds"),
    [("rave@80", 80, MAX_SECONDS), ("rave@2s", None, 2), ("rave@900s", None, MAX_SECONDS)],
)
def test_a_budget_in_the_players_name_is_a_level_within_the_time_limit(spec, visits, seconds):
    player = load_player(spec)
    budget = as_given(player).budget(player, threading.Event())
    assert (budget.visits, budget.seconds) == (visits, seconds)
