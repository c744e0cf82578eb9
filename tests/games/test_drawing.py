import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from gonnect import Board
from gonnect.evaluation.pictures.boards import board_figure
from gonnect.games import load_game
from gonnect.games.drawing import svg, text
from gonnect.games.drawing.layout import layout_of
from gonnect.games.drawing.scene import Scene
from gonnect.games.registry import game_names


def scene_of(name, size=None, stones=None, links=(), scores=None):
    """It needs no kernels."""
    return Scene(layout_of(load_game(name, size)), stones or {}, links, scores or {}, [], [])


def holds(outline, spot):
    """For a convex outline."""
    arms = [complex(*corner) - complex(*spot) for corner in outline]
    turns = [
        (arm.conjugate() * other).imag for arm, other in zip(arms, np.roll(arms, 1), strict=True)
    ]
    return min(turns) > -0.01 or max(turns) < 0.01


@pytest.mark.parametrize("name", game_names())
def test_every_point_has_room_for_a_stone_and_a_cell_of_its_own(name):
    game = load_game(name)
    for size in game.sizes[0], game.small_size or game.size:
        layout = layout_of(load_game(name, size))
        left, top, width, height = layout.box(1)
        for point, spot in layout.spots.items():
            assert left < spot[0] < left + width and top < spot[1] < top + height
            near = [p for p, other in layout.spots.items() if math.dist(spot, other) < 3]
            assert [p for p in near if holds(layout.cells[p], spot)] == [point]
            assert [p for p in near if math.dist(spot, layout.spots[p]) < 0.99] == [point]


@pytest.mark.parametrize("name", game_names())
def test_every_name_can_be_read_off_the_text_and_the_picture(name):
    scene = scene_of(name)
    game, written = scene.layout.game, text.plain(scene)
    drawn = {label.text for label in ElementTree.fromstring(svg.draw(scene)).findall("{*}text")}
    assert all(line.strip() and len(line) < 90 for line in written.splitlines())
    if game.geometry.has_coordinates:
        names = {*game.column_names, *game.row_names} - {""}
    else:
        names = set(scene.layout.spots)
    assert names <= set(written.split())
    assert drawn == ({label for label, _ in game.geometry.labels} or names)


def test_the_board_is_written_with_slanting_rows():
    assert str(Board.from_stones(3, "B1", "A3", game="hex")).splitlines() == [
        "  A B C",
        " 1 . X .",
        "  2 . . .",
        "   3 O . .",
    ]


def test_links_and_the_score_follow_the_text_and_are_in_the_picture():
    stones = {"B1": "black", "C3": "black", "A2": "white", "D4": "grey"}
    scene = scene_of("twixt", 5, stones, [("B1", "C3")], {"black": (3, 1), "white": ()})
    assert text.plain(scene).splitlines() == [
        " 1   X . .",
        " 2 O . . . .",
        " 3 . . X . .",
        " 4 . . . + .",
        " 5   . . .",
        "   A B C D E",
        "Black's links: B1-C3",
        "Score: Black 3-1, White 0",
    ]
    assert 'd="M1 0L2 2"' in svg.draw(scene) and ">Score: Black 3-1, White 0<" in svg.draw(scene)


def test_fixed_stones_stand_between_the_board_and_its_coordinates():
    scene = scene_of("exo-hex", 3)
    assert re.search(r"^ *1 [xo] \. \. \. [xo] \w$", text.plain(scene), re.MULTILINE)
    colours = [colour for _, colour in scene.layout.fixed_stones]
    assert (colours.count("black"), colours.count("white")) == (6, 6)
    for _, spot in scene.layout.writing(1):
        assert min(math.dist(spot, stone) for stone, _ in scene.layout.fixed_stones) > 0.99


def test_hexs_sides_are_drawn_in_their_colours():
    borders = layout_of(load_game("hex", 5)).borders
    assert all(y < 0 or y > 3.47 for line in borders["black"] for _, y in line)
    assert (len(borders["black"]), len(borders["white"])) == (20, 18)


def test_a_game_may_paint_its_sides_by_what_lies_beyond_them():
    class Sided(type(load_game("clumps"))):
        def owner_beyond(self, row, column):
            return 1 if row < 0 else 0

    assert layout_of(Sided(3)).borders == {
        "black": [[(x - 0.5, -0.5), (x + 0.5, -0.5)] for x in range(3)]
    }


def test_sides_that_serve_both_differ_in_tint_and_are_named_in_text():
    scene = scene_of("side-stitch", 8)
    stretches = [len(lines) for lines in scene.layout.borders.values()]
    assert len(stretches) == 7 and sum(stretches) == 6 * (2 * 8 - 1)
    assert text.notes(scene)[0].startswith("Sides: A8..A2, A2..F1")


def test_the_rim_of_a_tiling_is_painted_all_round_and_nowhere_else():
    borders = layout_of(load_game("pex", 4)).borders
    stretches = [*borders["black"], *borders["white"]]
    ends = [end for stretch in stretches for end in stretch]
    assert all(sum(math.dist(end, other) < 0.04 for other in ends) == 2 for end in ends)


def test_a_figure_off_the_grid_has_its_heat_on_its_points():
    board = Board(3, "poly-y")
    figure = board_figure(board, {"B2": 0.25, "pass": 0.5}, chances=True)
    labels = {label.get_text(): label.get_position() for label in figure.axes[0].texts}
    assert labels["25"] == layout_of(board.game).spots["B2"] and "B2" in labels
