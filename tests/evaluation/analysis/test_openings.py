import pytest
from evaluation.perfect import Perfect, record_of

from gonnect.evaluation.analysis.openings import map_openings
from gonnect.evaluation.pictures.boards import board_figure
from gonnect.games import Board


def test_mirror_images_share_one_search():
    analyst = Perfect()
    found = map_openings(analyst, Board(3))
    assert (analyst.searches, list(found.chances.values())) == (3, [1] * 9)
    assert len(Board(13).distinct_moves()) == 28


def test_only_the_symmetries_of_the_position_make_moves_equal():
    assert ("A3", "C1") in record_of("A1").board.distinct_moves()
    assert len(record_of("A1 B1").board.distinct_moves()) == 7


@pytest.mark.parametrize("moves", ["A1", "A1 B3 C3 A2 B2 B1", "B2 A1 B1 A3", "A1 B2 C3"])
def test_replies_are_valued_for_the_player_who_makes_them(moves):
    board, analyst = record_of(moves).board, Perfect()
    exact = {c.move: (1 + c.value) / 2 for c in analyst.analyse(board).candidates}
    found = map_openings(analyst, board)
    assert found.chances == exact
    assert found.openings[0].chances == max(exact.values())


def test_the_fairest_move_is_the_one_nearest_to_even():
    found = map_openings(Perfect(), record_of("A1 B3 C3 A2 B2 B1").board)
    assert found.fairest[0].moves == ("A3",)


def test_a_heat_map_puts_each_figure_on_its_point():
    figure = board_figure(Board(3), {"A1": 0.25, "C2": 0.9}, chances=True)
    labels = {text.get_text(): text.get_position() for text in figure.axes[0].texts}
    assert (labels["25"], labels["90"]) == ((0, 2), (2, 1))
    assert (labels["A"][0], labels["1"][1]) == (0, 2)
