import numpy as np
import pytest
from scipy import stats

from gonnect import randomness


@pytest.mark.parametrize(
    ("draw", "distribution"),
    [
        (randomness.uniform, stats.uniform()),
        (randomness.gumbel, stats.gumbel_r()),
        (lambda rng: randomness.gamma(rng, 0.1), stats.gamma(0.1)),
        (lambda rng: randomness.gamma(rng, 3.0), stats.gamma(3.0)),
    ],
)
def test_draws_follow_their_distribution(draw, distribution):
    rng = randomness.new_rng(0)
    assert stats.kstest([draw(rng) for _ in range(5000)], distribution.cdf).pvalue > 0.01


def test_weighted_draws_in_proportion_and_never_a_zero():
    rng, weights = randomness.new_rng(0), np.array([0, 3, 0, 1, 0], np.float32)
    counts = np.bincount([randomness.weighted(rng, weights) for _ in range(4000)], minlength=5)
    assert counts == pytest.approx(1000 * weights, rel=0.08)
