import pytest
from game_course import Course, course_of
from what_it_knows import board_after


@pytest.mark.parametrize(
    ("size", "moves", "course"),
    [
        (3, "B1 A1 B2 A2 B3", Course("race", 5, 0, False, 0)),
        (3, "B1 B2 C1 C3 A2 A3 B3", Course("no-move", 7, 1, True, 0)),
        # White runs by C5, C4 and D4 with two liberties each time, and Black gives up the chase.
        (
            7,
            "A6 B6 B7 G7 C7 G6 C6 B5 A5 G5 B4 C5 D5 C4 C3 D4 A7 G4 A4 G3 A3 G2 A2 G1",
            Course("race", 24, 0, False, 3),
        ),
    ],
)
def test_a_game_is_described_by_its_kind_captures_ko_and_ladders(size, moves, course):
    assert course_of(board_after(moves, size)) == course
