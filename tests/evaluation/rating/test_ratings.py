import numpy as np
import pytest

from gonnect.evaluation.matches.statistics import elo_of, estimate, score_of
from gonnect.evaluation.rating.ratings import fit
from gonnect.evaluation.rating.tournament import sharpen


def tournament(truth, seed=0, results=None, reach=60, games_each=2000):
    random, results = np.random.default_rng(seed), {} if results is None else results

    def play(a, b, games):
        return random.binomial(2, score_of(truth[a] - truth[b]), games // 2) / 2

    *_, ratings = sharpen(len(truth), results, play, reach=reach, games_each=games_each)
    return ratings, 2 * sum(map(len, results.values()))


def learning_curve(players, top=900):
    return top * np.linspace(0, 1, players) ** 0.7


def test_two_players_get_the_elo_of_their_score():
    assert fit(2, {(0, 1): [0, 0.5] * 50}).elo(1).elo == pytest.approx(elo_of(0.75), abs=0.1)


def test_intervals_cover_the_truth_95_times_in_100():
    truth, covered = learning_curve(6, 600), []
    for seed in range(200):
        ratings, _ = tournament(truth, seed, reach=70)
        covered += [ratings.elo(n).low <= truth[n] <= ratings.elo(n).high for n in range(1, 6)]
    assert 0.93 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize("truth", [[0, 500], [0, 800], [0, 1100], [0, -900], [0, 700, 1500, 800]])
def test_intervals_hold_across_wide_gaps(truth):
    covered = []
    for seed in range(100):
        ratings, _ = tournament(truth, seed, reach=400)
        covered += [
            e.low <= truth[n] <= e.high for n in range(1, len(truth)) if (e := ratings.elo(n))
        ]
    assert np.mean(covered) >= 0.93


def test_two_players_get_the_interval_of_their_match():
    scores = [1.0] * 45 + [0.5] * 5
    assert fit(2, {(0, 1): scores}).elo(0, above=1) == pytest.approx(estimate(scores), abs=1)
    swept = fit(2, {(0, 1): [0.0] * 50}).elo(1)
    assert 450 < swept.low <= 566 < swept.high == np.inf


def test_the_games_needed_grow_no_faster_than_the_players():
    (few, few_games), (many, many_games) = (tournament(learning_curve(n)) for n in (20, 80))
    assert max(few.widest_reach, many.widest_reach) <= 60
    assert many_games <= 4 * few_games


def test_a_second_call_plays_only_for_what_is_new():
    truth, results = learning_curve(12), {}
    _, first = tournament(truth[:11], results=results)
    assert tournament(truth[:11], results=results)[1] == first
    assert first < tournament(truth, results=results)[1] < 1.25 * first


@pytest.mark.parametrize("limit", [4, 25, 200])
def test_nobody_plays_more_than_the_limit_but_to_place_a_newcomer(limit):
    truth, results = learning_curve(9, 2500), {}

    def counts():
        return [sum(2 * len(s) for pair, s in results.items() if n in pair) for n in range(9)]

    ratings, games = tournament(truth[:8], results=results, reach=5, games_each=limit)
    assert (max(before := counts()), ratings.widest_reach < 4000) == (limit // 2 * 2, True)
    assert tournament(truth[:8], results=results, reach=5, games_each=limit)[1] == games
    tournament(truth, results=results, reach=5, games_each=limit)
    assert 0 < counts()[8] == sum(counts()[:8]) - sum(before) <= limit


def test_a_hopeless_baseline_wastes_few_games_and_leaves_the_rest_sharp():
    ratings, games = tournament([0, 3000, 3050, 3200])
    assert 300 < ratings.elo(1).low < ratings.elo(1).high == np.inf
    assert ratings.elo(3, above=1).reach < 110
    assert games < 1500


def test_the_chance_of_being_best_is_shared_between_equals():
    ratings = fit(3, {(0, 1): [0, 0.5] * 100, (0, 2): [0, 0.5] * 100})
    assert ratings.chances_of_best([0, 1, 2]) == pytest.approx([0, 0.5, 0.5], abs=0.02)


def test_whoever_wins_every_game_is_clearly_the_stronger():
    ratings = fit(3, {(0, 1): [0.0, 0.5] * 16, (1, 2): [0.0] * 32})
    assert ratings.elo(2, above=1).low > 200
    assert ratings.chances_of_best([0, 1, 2])[2] > 0.99
