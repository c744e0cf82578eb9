import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gonnect.search.cache import CachedEvaluator

SHAPE, MOVES = (6, 3, 3, 3), 9  # A row of 27 bytes ends inside a word.
POSITIONS = 255 * np.eye(28, 27, dtype=np.uint8).reshape(28, *SHAPE[1:])  # The last is blank.


class Linear:
    """Gives each position its own answer, and counts what it is asked."""

    def __init__(self):
        self.planes, self.asked = np.zeros(SHAPE, np.uint8), 0
        self._weights = np.random.default_rng(0).random((28, MOVES + 1), np.float32)

    def submit(self, count):
        self.asked += count
        self._answer = self.planes[:count].reshape(count, 27) @ self._weights[1:] + self._weights[0]

    def wait(self):
        return self._answer[:, 1:].copy(), self._answer[:, 0].copy()


def ask(evaluator, numbers):
    evaluator.planes[: len(numbers)] = POSITIONS[numbers]
    evaluator.submit(len(numbers))
    return [part[: len(numbers)] for part in evaluator.wait()]


@given(st.lists(st.lists(st.integers(0, 27), max_size=6), max_size=30), st.integers(1, 40))
def test_the_answers_are_the_networks_whatever_came_before(batches, answers):
    cached = CachedEvaluator(Linear(), MOVES, answers)
    for numbers in batches:
        np.testing.assert_equal(ask(cached, numbers), ask(Linear(), numbers))


@pytest.mark.parametrize(("answers", "again"), [(1000, 0), (2, 2)])
def test_only_what_is_new_or_forgotten_goes_to_the_network(answers, again):
    network = Linear()
    cached = CachedEvaluator(network, MOVES, answers)
    ask(cached, [0, 26])
    ask(cached, [1, 0, 25, 26])
    assert network.asked == 4
    ask(cached, [26, 0])
    assert network.asked == 4 + again
