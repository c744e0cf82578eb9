"""The kit's planes, against their description in docs/bot-file.md."""

import math

import numpy as np
import pytest
from games.walks import after, groups, planes_of, random_steps, set_up, touching

from gonnect.games import load_game
from gonnect.games.board import other_colour
from gonnect.games.contract import BLACK
from gonnect.games.kit import state as kit
from gonnect.games.kit.planes.joins import observe_joins
from gonnect.games.kit.planes.vectors import LANES


def positions(name, seed=0, every=7):
    steps = random_steps(name, load_game(name).small_size, seed)
    return [b.copy() for b in steps if len(b.steps) % every == every - 1 and not b.is_over]


def distances(board, colour, starts, near):
    cost = {p: {None: 1, "grey": 1, colour: 0}.get(board[p], math.inf) for p in near}
    found = {point: cost[point] if point in starts else math.inf for point in near}
    for _ in near:
        found = {p: min([found[p], *(found[n] + cost[p] for n in near[p])]) for p in near}
    return found, cost


@pytest.mark.parametrize("name", ["pex", "onyx", "star-y", "bent-y", "cross", "nex", "y"])
def test_paths_follow_the_graph_and_take_a_goals_best_way(name):
    board = positions(name)[1]
    game, planes, near = board.game, planes_of(board), touching(board.game)
    sides = [{game.graph.names[place] for place in side} for side in game.graph.sides]
    for side, colour in ("own", board.turn), ("opponent", other_colour(board.turn)):
        found, costs = zip(*(distances(board, colour, s, near) for s in sides), strict=True)
        for goal in game.goals:
            ways = goal.of(1 + (colour == "white"))
            ways = ways if isinstance(ways, list) else [range(3)]
            for point, cost in costs[0].items():
                path = min(sum(found[s][point] for s in way) for way in ways)
                path -= (len(ways[0]) - 1) * min(cost, 1)
                nearest = min(found[s][point] for way in ways for s in way)
                assert planes[f"{side}_{goal.name}_path"][point] == round(510 / (2 + path))
                assert planes[f"{side}_{goal.name}_nearest"][point] == round(510 / (2 + nearest))


@pytest.mark.parametrize("name", ["cross", "misere-y", "unlur", "star-y"])
def test_wins_and_loses_are_what_a_stone_there_does(name):
    *_, board = random_steps(name, load_game(name).small_size, 3)
    board.undo()
    planes, marked = planes_of(board), 0
    for point in board.legal_moves():
        (later := board.copy()).play(point)
        for plane, winner in ("own_wins", board.turn), ("own_loses", other_colour(board.turn)):
            assert planes.get(plane, {}).get(point, 0) == 255 * (later.winner == winner)
        marked += later.is_over
    assert marked


@pytest.mark.parametrize("name", ["misere-hex", "misere-y"])
def test_a_misere_game_shows_who_would_fill_the_board(name):
    for board in positions(name, every=3):
        assert set(planes_of(board)["fills_board"].values()) == {
            255 * (len(board.legal_moves()) % 2)
        }


@pytest.mark.parametrize("name", ["star", "starweb"])
def test_gain_is_what_a_stone_there_adds_to_the_score(name):
    for board in positions(name, every=11):
        gains = planes_of(board)["own_gain"]
        for point in set(board.legal_moves()) - {"pass"}:
            (later := board.copy()).play(point)
            gain = later.score(board.turn)[0] - board.score(board.turn)[0]
            assert gains[point] == 128 + int(127 * gain / (abs(gain) + 3))


@pytest.mark.parametrize("name", ["star", "star-star"])
def test_joins_are_the_distances_to_the_nearest_groups_that_count(name):
    for board in positions(name, every=13):
        game, planes, near = board.game, planes_of(board), touching(board.game)
        counted = {game.graph.names[place] for place in game.tallies()}
        own = [group for group in groups(board.stones(board.turn), near) if group & counted]
        found = [distances(board, board.turn, group, near)[0] for group in own]
        for point in near:
            first, second, third = sorted([*(each[point] for each in found), *[math.inf] * 3])[:3]
            path = first + second - (board[point] is None)
            for fact, cost in ("nearest", first), ("third", third), ("path", path):
                assert planes[f"own_groups_{fact}"][point] == round(510 / (2 + cost))


def test_joins_take_more_groups_than_there_are_lanes():
    game = load_game("iris", 8)
    places = [place for place in game.graph.names if sum(place) % 3 == 0]  # No two touch.
    stones = np.zeros(game.point_count, np.int8)
    points = np.array([*map(game.graph.point, places)], np.int16)
    stones[points] = BLACK
    state, planes = game.new_state(), np.empty((5, game.point_count), np.uint8)
    kit.set_up(state, stones, BLACK)
    observe_joins(state, planes, BLACK, points)
    assert len(points) > LANES
    assert set(planes[0, points]) == {255}
    assert set(planes[1, points]) == {170}


@pytest.mark.parametrize("size", [4, 8, 12])
def test_pex_fills_its_grid_and_most_neighbours_are_beside_each_other(size):
    game = load_game("pex", size)
    gaps = np.array([abs(np.subtract(*edge)).max() for edge in game.geometry.edges])
    assert 9 * game.area == 8 * game.point_count
    assert gaps.max() == 2
    assert (gaps == 1).mean() > 0.85


def test_a_loop_is_threatened_two_stones_before_it_closes():
    def marked(black, plane):
        return {p for p, on in planes_of(set_up("coil", 4, black))[f"black_{plane}"].items() if on}

    assert marked("C3 D3 E4 E5 D5", "closes") == {"C4"}
    assert marked("C3 D3 E4 E5", "closes") == set()
    assert marked("C3 D3 E4 E5", "threatens") == {"C4", "D5"}


def test_havannahs_small_rings_are_those_that_the_opponent_has_not_entered():
    def built(white):
        board = set_up("havannah", 4, "C3 D3 E4", white)
        plane = board.planes("rings")[board.game.plane_names("rings").index("own_small_ring")]
        return {cell: plane.flat[board.game.parse_point(cell)] for cell in ("C4", "E5", "G7")}

    assert built("") == {"C4": 127, "E5": 127, "G7": 0}
    assert built("D5") == {"C4": 42, "E5": 42, "G7": 0}


def test_twixts_paths_go_round_an_enemy_link():
    free, barred = (planes_of(after("twixt", 6, m)) for m in ("D6 A2 E6 A5", "D6 B2 E6 D3"))
    assert free["own_sides_nearest"]["B3"] == round(510 / (2 + 2))
    assert barred["own_barred_1"]["C2"] == barred["own_barred_5"]["D4"] == 255
    assert barred["opponent_link_0"]["B2"] == barred["opponent_link_4"]["D3"] == 255
    assert not any(free["own_barred_1"].values())
