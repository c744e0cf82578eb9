"""Hex, Y and Havannah."""

import heapq
import math

import numpy as np
import pytest

from gonnect import BadInput, Board, IllegalMove, VectorEnv
from gonnect.games import load_game
from gonnect.games.batch import observations
from gonnect.games.drawing.layout import layout_of

NAMES = "hex", "y", "havannah"
LOOP = "C3 D3 E4 E5 D5 C4"  # Around D4, the centre of Havannah's size 4.


def after(game, size, black, white="", turn="black"):
    """Stones are set up, but for the last of the mover's, which is played."""
    stones = {"black": black.split(), "white": white.split()}
    last = stones[turn].pop()
    board = Board.from_stones(size, stones["black"], stones["white"], turn, game)
    assert not board.is_over
    board.play(last)
    return board


def test_in_hex_each_colour_has_its_own_sides():
    assert after("hex", 3, "B1 B2 A3").winning_chain() == ["A3", "B1", "B2"]
    assert after("hex", 3, "A2 B2 C2").winner is None
    assert after("hex", 3, "", "A2 B2 C1", "white").winner == "white"
    assert after("hex", 3, "", "B1 B2 B3", "white").winner is None


def test_in_hex_only_one_diagonal_connects():
    assert after("hex", 3, "C1 B2 A3").winner == "black"
    assert after("hex", 3, "A1 B2 C3").winner is None


def test_in_y_a_corner_is_on_two_sides():
    assert after("y", 4, "A1 B1 B2 B3").winner == "black"
    assert after("y", 4, "B1 B2 B3").winner is None


@pytest.mark.parametrize(
    ("black", "white", "ending"),
    [
        (LOOP, "", "ring"),
        (LOOP, "D4", "ring"),
        (f"D4 {LOOP}", "", "ring"),
        ("C3 D3 D4", "", None),  # A triangle encloses nothing.
        ("A1 B1 C1 D1", "", "bridge"),
        ("A2 B2 B1 C2 D2 E2", "", "fork"),
        ("A2 B2 C2 D2 D1", "", None),  # The corner D1 is on neither of its edges.
        ("A1 B2 C2 D2 E2", "", None),
    ],
)
def test_what_wins_in_havannah(black, white, ending):
    assert after("havannah", 4, black, white).ending == ending


def test_a_full_havannah_board_is_a_draw():
    board, random = Board(3, "havannah"), np.random.default_rng(0)
    while board.ending != "full-board":
        board = Board(3, "havannah", swap=False)
        while not board.is_over:
            board.play(random.choice(board.legal_moves()))
    assert (board.winner, len(board.moves)) == (None, 19)


def test_both_sides_cannot_have_won():
    with pytest.raises(BadInput, match="only one side can have won"):
        Board.from_stones(4, "A1 B1 C1 D1", "D7 E7 F7 G7", game="havannah")


@pytest.mark.parametrize(("name", "count"), [("hex", 2), ("y", 6), ("havannah", 12)])
def test_each_has_its_own_symmetries(name, count):
    assert len(load_game(name, 5).symmetries) == count


def test_the_columns_include_i():
    assert {"I1", "K11"} <= set(Board(11, "hex").legal_moves())


def test_a_place_of_the_grid_that_is_off_the_board_is_refused():
    with pytest.raises(IllegalMove, match=r"row 3 has the columns A B$"):
        Board(4, "y").play("C3")
    with pytest.raises(IllegalMove, match=r"D4 is illegal .* off the board"):
        VectorEnv(1, 4, "y").step([15])


def plain_distances(board, colour, starts):
    """Dijkstra's count of the stones that `colour` needs to join each point to one of `starts`."""
    game, found = board.game, {}
    names = layout_of(game).names
    cost = {p: {None: 1, colour: 0}.get(board[name], math.inf) for p, name in names.items()}
    links = [*game.geometry.edges, *(link[::-1] for link in game.geometry.edges)]
    queue = sorted((cost[p], p) for p in names if starts(*p))
    while queue:
        distance, place = heapq.heappop(queue)
        if place not in found:
            found[place] = distance
            for near in (b for a, b in links if a == place and b not in found):
                heapq.heappush(queue, (distance + cost[near], near))
    return found


def goals(name, colour):
    """For size 5: each goal's number of marks needed, and a test of a place for each mark."""
    if name == "hex":
        axis = int(colour == "white")
        return {"sides": (2, [lambda *p, end=end: p[axis] == end for end in (0, 4)])}
    if name == "y":
        return {"sides": (3, [lambda r, c: r == 0, lambda r, c: c == 0, lambda r, c: r + c == 4])}
    corners = [(0, 0), (0, 4), (4, 8), (8, 8), (8, 4), (4, 0)]
    ends = zip(corners, np.roll(corners, 1, 0), strict=True)
    edges = [set(map(tuple, np.linspace(a, b, 5, dtype=int)[1:-1].tolist())) for a, b in ends]
    return {
        "fork": (3, [lambda *p, edge=edge: p in edge for edge in edges]),
        "bridge": (2, [lambda *p, corner=corner: p == corner for corner in corners]),
    }


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(3))
def test_the_planes_agree_with_a_plain_search(name, seed):
    board, random = Board(5, name, swap=False), np.random.default_rng(seed)
    while not board.is_over:
        board.play(random.choice(board.legal_moves()))
    board.undo()
    game = board.game
    planes = dict(
        zip(game.planes, observations(game, board.state()[None], len(game.planes))[0], strict=True)
    )
    colours = sorted(("black", "white"), key=lambda colour: colour != board.turn)
    for side, colour in zip(("own", "opponent"), colours, strict=True):
        for goal, (needed, marks) in goals(name, colour).items():
            found = [plain_distances(board, colour, mark) for mark in marks]
            for place, point in layout_of(game).names.items():
                nearest = sorted(distances[place] for distances in found)[:needed]
                path = sum(nearest) - (needed - 1) * (board[point] is None)
                facts = ("nearest", "second", "third")[:needed]
                for fact, distance in zip((*facts, "path"), (*nearest, path), strict=True):
                    assert planes[f"{side}_{goal}_{fact}"][place] == round(510 / (2 + distance))
        for place, point in layout_of(game).names.items():
            stones = {c: board.stones(c) for c in colours}
            stones[colour] += [point] * (board[point] is None)
            wins = Board.from_stones(5, **stones, game=name).winner == colour
            assert planes[f"{side}_wins"][place] == 255 * wins
