from hypothesis import given
from hypothesis import strategies as st

from gonnect.play.gtp.clock import Clock


@given(
    main=st.integers(0, 3600),
    overtime=st.just((0, 0)) | st.tuples(st.integers(1, 600), st.integers(1, 25)),
    legal_moves=st.integers(1, 361),
)
def test_the_flag_never_falls_even_if_every_search_overruns_by_a_tenth(main, overtime, legal_moves):
    period, stones = overtime
    clock, left, moves_left = Clock(main, period, stones), main, None
    for _ in range(200):
        spent = 1.1 * clock.allowance(legal_moves)
        clock.charge(spent)
        left -= spent
        if left < 0 and stones and moves_left is None:
            left, moves_left = left + period, stones
        assert left >= 0
        if moves_left:
            left, moves_left = (left, moves_left - 1) if moves_left > 1 else (period, stones)


def test_a_time_for_each_move_is_nearly_all_used_every_move():
    clock = Clock(0, 5, 1)
    for _ in range(3):
        assert 4.4 < clock.allowance(100) < 5
        clock.charge(4.5)
