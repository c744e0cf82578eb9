import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players.stand_ins import board_after

from gonnect import Board, load_player
from gonnect.players import Budget
from gonnect.players.rollout_search import EDGE, new_tree, rave_score, run_rollouts
from gonnect.randomness import new_rng

counts, shares = st.integers(0, 100_000), st.floats(0, 1)


@given(counts, shares, counts, shares)
def test_rave_scores_a_move_by_its_fixed_formula(visits, share, amaf, amaf_share):
    edge = np.zeros(1, EDGE)[0]
    edge["visits"], edge["wins"] = visits, share * visits
    edge["amaf_visits"], edge["amaf_wins"] = amaf, amaf_share * amaf
    beta = (amaf + 2) / (amaf + 2 + visits + visits * amaf / 1000)
    expected = beta * (amaf_share * amaf + 1) / (amaf + 2) + (1 - beta) * share
    assert rave_score(edge) == pytest.approx(expected, abs=1e-5)


def test_each_rollout_adds_one_node():
    game, tree = Board(9).game, new_tree(50, 81)
    run_rollouts(game.rules, game.new_state(), tree, 50, True, 81, game.move_cap, new_rng(0))
    assert np.count_nonzero(tree.edges["count"]) == 1 + 50


@pytest.mark.parametrize("kind", ["uct", "rave"])
class TestEachKind:
    def test_it_plays_the_most_visited_move_of_exactly_its_rollouts(self, kind):
        board = board_after("C3", 5)
        analysis = load_player(f"{kind}@300", seed=1).analyse(board)
        visits = {candidate.move: candidate.visits for candidate in analysis.candidates}
        assert sum(visits.values()) == analysis.visits == 300
        assert visits[load_player(f"{kind}@300", seed=1).choose(board)] == max(visits.values())

    def test_it_blocks_a_threat(self, kind):
        board = Board.from_stones(4, black="B1 B2 B3", white="A4 C4 C3", turn="white")
        assert load_player(f"{kind}@3000", seed=0).choose(board) == "B4"

    def test_it_swaps_a_strong_opening_and_not_a_weak_one(self, kind):
        player = load_player(f"{kind}@5000", seed=0)
        assert player.choose(board_after("B2", 3, swap=True)) == "swap"
        assert player.choose(board_after("A1", 5, swap=True)) != "swap"

    def test_a_spent_budget_still_gives_a_legal_move(self, kind):
        assert load_player(kind).choose(Board(9), Budget(seconds=0)) in Board(9).legal_moves()

    def test_live_analysis_adds_to_one_tree(self, kind):
        reports = load_player(kind).analyse_live(Board(5), 0, threading.Event())
        first, second, third = (next(reports).visits for _ in range(3))
        assert (second, third) == (2 * first, 3 * first)
