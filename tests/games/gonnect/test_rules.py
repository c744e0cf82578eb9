import itertools
import json
import random

import numpy as np
import pytest
from reference import Reference

from gonnect import Board, IllegalMove
from gonnect.games import contract
from gonnect.games.batch import observations

CYCLE_START, CYCLE = "C3 B1 B2 B3 C1 A2", "A3 C2 A1 B3 C1 A2 C3 B1"


def played(size, moves):
    board = Board(size, swap=False)
    for move in moves.split():
        board.play(move)
    return board


def drawn(diagram, turn="black"):
    rows = diagram.split()
    names = Board(len(rows)).game.move_names
    marks = dict(zip(names, "".join(rows), strict=True))
    black, white = ([name for name in names if marks[name] == mark] for mark in "XO")
    return Board.from_stones(len(rows), black, white, turn)


def random_game(size, seed):
    """Yields the board and the reference before each move."""
    chooser, board, reference = random.Random(seed), Board(size, swap=False), Reference(size)
    while not board.is_over:
        yield board, reference
        move = chooser.choice(board.legal_moves())
        board.play(move)
        assert reference.play(point_of(board, move)) == (board.winner, board.ending)


def point_of(board, name):
    return divmod(board.game.parse_move(name), board.size)


def test_a_group_with_no_liberty_is_captured():
    board = drawn("OOX. X... .... ....")
    board.play("B3")
    assert board.stones("white") == []


def test_suicide_is_illegal_even_where_it_would_connect():
    board = drawn("XO... XO... .XO.. XXO.. XO...")
    with pytest.raises(IllegalMove, match="suicide"):
        board.play("A3")


def test_a_move_that_captures_is_no_suicide():
    board = drawn(".OX. OX.. .... ....")
    board.play("A4")
    assert board["B4"] is None


def test_ko_forbids_taking_back_at_once_and_only_then():
    board = drawn(".XO.. XO.O. .XO.. ..... .....")
    board.play("C4")
    with pytest.raises(IllegalMove, match="ko"):
        board.play("B4")
    for move in "E1", "A1", "B4":
        board.play(move)
    assert board["C4"] is None


@pytest.mark.parametrize("moves", ["A1 C1 A2 C2 A3", "A1 A3 B1 B3 C1"])
def test_either_axis_wins(moves):
    board = played(3, moves)
    assert (board.winner, board.winning_chain()) == ("black", moves.split()[::2])


def test_diagonals_do_not_connect():
    assert not drawn("X... .X.. ..X. ...X").is_over


def test_a_player_whose_only_point_is_barred_by_ko_loses():
    board = played(3, "B1 B2 C1 C3 A2 A3 B3")
    assert (board.winner, board.ending) == ("black", "no-move")


def test_an_endless_cycle_is_drawn_at_the_cap():
    moves = f"{CYCLE_START} {CYCLE} {CYCLE} {CYCLE} {CYCLE}".split()
    assert not played(3, " ".join(moves[:35])).is_over
    board = played(3, " ".join(moves[:36]))
    assert (board.is_over, board.winner, board.ending) == (True, None, "cap")


def test_a_win_on_the_last_allowed_move_counts():
    game = Board(3).game
    state, empty = np.zeros(game.state_length, np.int16), np.zeros(9, np.int8)
    contract.start(game.rules, state, 3, empty, contract.BLACK, 5)
    for move in "A1", "C1", "A2", "C2", "A3":
        contract.play(game.rules, state, game.parse_move(move))
    assert contract.result(game.rules, state) == contract.BLACK


@pytest.mark.parametrize(
    "size", [*range(3, 14), *(pytest.param(n, marks=pytest.mark.slow) for n in range(14, 20))]
)
def test_random_games_agree_with_the_reference(size):
    for seed in range(max(1, 600 // size**3)):
        for number, (board, reference) in enumerate(random_game(size, seed)):
            colours = ((p, colour) for colour in ("black", "white") for p in board.stones(colour))
            assert {point_of(board, p): colour for p, colour in colours} == reference.stones
            legal = {point_of(board, move) for move in board.legal_moves()}
            assert legal == set(filter(reference.is_legal, reference.points())), number


def test_outside_records_agree(shared_data):
    records = (shared_data / "gonnect-games.jsonl").read_text().splitlines()
    assert records
    for record in map(json.loads, records):
        board = Board(record["size"], swap=False)
        for move, count in zip(record["moves"], record["legal_counts"], strict=True):
            assert len(board.legal_moves()) == count
            board.play(move)
        assert (board.winner, board.ending) == (record["winner"], record["reason"])
        assert ["".join(row.split()[1:]) for row in str(board).splitlines()[:-1]] == record["final"]


def expected_planes(reference, caught):
    size, stones, points = reference.size, reference.stones, reference.points()
    own = reference.turn
    planes = {"board": dict.fromkeys(points, 1)}
    planes["ko"] = {p: bool(reference.after(p, own)) and not reference.is_legal(p) for p in points}
    liberties = {p: min(len(reference.liberties(stones, p)), 4) for p in stones}
    for count, name in enumerate(("1", "2", "3", "4_or_more"), 1):
        planes[f"liberties_{name}"] = {p: n == count for p, n in liberties.items()}
    lines = {"top": (0, 0), "bottom": (0, size - 1), "left": (1, 0), "right": (1, size - 1)}
    for side, colour in ("own", own), ("opponent", "white" if own == "black" else "black"):
        planes[side] = {p: c == colour for p, c in stones.items()}
        legal = [
            p
            for p in points
            if reference.after(p, colour) and not (side == "own" and planes["ko"][p])
        ]
        planes[f"{side}_legal"] = dict.fromkeys(legal, 1)
        planes[f"{side}_wins"] = {p: reference.connects(stones | {p: colour}, p) for p in legal}
        planes[f"{side}_cramped"] = {
            p: {0: 1, 1: 1, 2: 1 / 3}.get(room(reference, p, colour), 0)
            for p in points
            if p not in stones and not (side == "own" and planes["ko"][p])
        }
        far = {
            edge: reference.distances(colour, [p for p in points if p[axis] == at])
            for edge, (axis, at) in lines.items()
        }
        for edge in lines:
            planes[f"{side}_to_{edge}"] = {p: 2 / (2 + d) for p, d in far[edge].items()}
        for axis, (a, b) in {"down": ("top", "bottom"), "across": ("left", "right")}.items():
            both = {p: far[a][p] + far[b][p] - (p not in stones) for p in far[a].keys() & far[b]}
            planes[f"{side}_path_{axis}"] = {p: 2 / (2 + d) for p, d in both.items()}
        down, across = planes[f"{side}_path_down"], planes[f"{side}_path_across"]
        paths = {p: round(255 * max(down.get(p, 0), across.get(p, 0))) for p in points}
        planes[f"{side}_route"] = {p: 0 < near == max(paths.values()) for p, near in paths.items()}
        planes[f"{side}_race"] = dict.fromkeys(points, max(paths.values()) / 255)
        tolls = {p: toll(reference, p, colour, caught) for p in points}
        edges = [[p for p in points if p[axis] == at] for axis, at in lines.values()]
        planes |= {f"{side}_toll_{k}": v for k, v in toll_planes(reference, tolls, edges).items()}
    return planes


def toll(reference, point, colour, caught):
    stones = reference.stones
    if stones.get(point) == colour:
        return 6 if point in caught else 0
    if point in stones:
        return 3 if point in caught else 8 + 4 * min(len(reference.liberties(stones, point)), 4)
    total = 4
    for down, across in itertools.product((-1, 0, 1), repeat=2):
        if other := stones.get((point[0] + down, point[1] + across)):
            total += (2 if down and across else 3) * (-1 if other == colour else 1)
    return max(total, 1)


def toll_planes(reference, tolls, edges):
    top, bottom, left, right = (reference.cheapest(tolls, edge) for edge in edges)
    down, across = (
        {p: max(0, 255 - 3 * (min(a[p], 100) + min(b[p], 100) - tolls[p])) for p in tolls}
        for a, b in ((top, bottom), (left, right))
    )
    either = {p: max(down[p], across[p]) for p in tolls}
    best = max(either.values())
    route = {p: max(0, 255 - 5 * (best - near)) for p, near in either.items() if near}
    planes = {"down": down, "across": across, "route": route, "race": dict.fromkeys(tolls, best)}
    return {name: {p: n / 255 for p, n in plane.items()} for name, plane in planes.items()}


def room(reference, point, colour):
    stones, total = reference.stones, 0
    for other in reference.neighbours(point):
        air = len(reference.liberties(stones, other)) if other in stones else 1
        total += air - 1 if stones.get(other) == colour else air == 1
    return total


def marked(board, plane):
    names = board.game.planes
    observed = observations(board.game, board.state()[None], len(names))[0, names.index(plane)]
    return {board.game.move_names[point] for point in np.flatnonzero(observed)}


def test_a_ladder_is_read_to_the_far_edge_and_fails_at_a_breaker():
    black = ["B3", "C2", "D2"]
    board = Board.from_stones(13, black, ["C3"])
    assert (marked(board, "ladder_stones"), marked(board, "ladder_attacks")) == ({"C3"}, {"C4"})
    board.play("C4")
    assert marked(board, "ladder_stones") == {"C3"}
    assert marked(Board.from_stones(13, black, ["C3", "L11"]), "ladder_stones") == set()


def test_a_group_that_can_capture_is_not_in_a_ladder():
    assert marked(drawn("OX... ..... ..... ..... ....."), "ladder_stones") == {"A5"}
    assert "A5" not in marked(drawn("OXO.. ..... ..... ..... ....."), "ladder_stones")


@pytest.mark.parametrize(
    ("size", "games", "every"), [(3, 20, 1), (5, 4, 1), (9, 1, 7), (19, 1, 90)]
)
def test_planes_agree_with_the_reference(size, games, every):
    for seed in range(games):
        for board, reference in random_game(size, seed):
            if len(board.moves) % every:
                continue
            names = board.game.plane_names("tolls")
            observed = observations(board.game, board.state()[None], len(names))[0]
            caught = set(zip(*observed[names.index("ladder_stones")].nonzero(), strict=True))
            expected = expected_planes(reference, caught)
            for name, plane in zip(names, observed, strict=True):
                if name.startswith("ladder"):
                    continue
                wanted = [round(255 * expected[name].get(p, 0)) for p in reference.points()]
                assert plane.ravel().tolist() == wanted, f"{name}\n{board}"
