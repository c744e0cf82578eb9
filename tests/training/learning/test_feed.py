import itertools

import pytest

from gonnect.training.learning.feed import feed


@pytest.mark.parametrize("threads", [0, 1, 4])
@pytest.mark.parametrize("count", [0, 1, 3, 9])
def test_all_that_is_drawn_is_given(count, threads):
    """A batch that was drawn counts as trained on."""
    numbers = itertools.count()
    assert sorted(feed(numbers.__next__, count, threads)) == list(range(count))
    assert next(numbers) == count
