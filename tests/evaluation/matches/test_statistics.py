import math

import numpy as np
import pytest

from gonnect.evaluation.matches.statistics import Sprt, elo_of, estimate, score_of


def simulated_pairs(random, elo, pairs, decided_by_opening=0.0):
    """Some openings decide the game, and give each player one win."""
    chance = (score_of(elo) - decided_by_opening / 2) / (1 - decided_by_opening)
    scores = random.binomial(2, chance, pairs) / 2
    return np.where(random.random(pairs) < decided_by_opening, 0.5, scores)


@pytest.mark.parametrize(
    ("elo", "pairs", "decided"),
    [(0, 200, 0), (100, 50, 0), (300, 100, 0), (50, 200, 0.6), (0, 50, 0.4)],
)
def test_intervals_cover_the_truth_95_times_in_100(elo, pairs, decided):
    random = np.random.default_rng(1)
    estimates = [estimate(simulated_pairs(random, elo, pairs, decided)) for _ in range(1500)]
    assert 0.93 <= np.mean([e.low <= elo <= e.high for e in estimates]) <= 0.98


def test_pairs_that_the_opening_decides_narrow_the_interval():
    assert estimate([0.5] * 80 + [0, 1] * 10).reach < 0.5 * estimate([0, 1] * 50).reach


@pytest.mark.parametrize("pairs", [5, 50, 200])
@pytest.mark.parametrize("score", [0.5, 0.8, 0.9, 0.95, 0.97, 0.99, 0.998, 0.9995])
def test_intervals_hold_at_every_score(score, pairs):
    random, elo = np.random.default_rng(1), elo_of(score)
    estimates = [estimate(simulated_pairs(random, elo, pairs)) for _ in range(400)]
    assert np.mean([e.low <= elo <= e.high for e in estimates]) >= 0.93


@pytest.mark.parametrize("pairs", [1, 10, 1000])
def test_a_clean_sweep_has_an_open_top_and_mirrors_a_clean_loss(pairs):
    won, lost = estimate([1.0] * pairs), estimate([0.0] * pairs)
    assert won.low < won.elo < won.high == math.inf
    assert tuple(won) == pytest.approx((-lost.elo, -lost.high, -lost.low))


def test_a_hundred_wins_prove_no_more_than_a_hundred_independent_games_would():
    swept = estimate([1.0] * 50)
    assert 500 < swept.low <= 566
    assert str(swept) == "+921 Elo (95%: +553 or more)"
    assert swept.figures(digits=0) == {"elo": 921, "elo_low": 553, "elo_high": None}


def test_a_single_game_has_an_interval():
    assert estimate([], odd_game=1.0).low < 0 < estimate([], odd_game=1.0).elo


@pytest.mark.parametrize(("truth", "wrong"), [(0, "high"), (100, "low")])
@pytest.mark.parametrize("decided", [0, 0.5])
def test_sprt_keeps_its_error_rates(truth, wrong, decided):
    random, sprt, verdicts = np.random.default_rng(2), Sprt(0, 100), []
    for _ in range(400):
        pairs = simulated_pairs(random, truth, 500, decided)
        verdicts.append(next(filter(None, (sprt.verdict(pairs[:n]) for n in range(1, 500)))))
    assert 0.01 <= verdicts.count(wrong) / 400 <= 0.065  # 5%, and the sampling error of 400 tests.
