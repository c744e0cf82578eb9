"""Rulings of single games, and plain references for the two that have no outside referee."""

import json

import numpy as np
import pytest
from games.walks import after, groups, random_steps, set_up, touching

from gonnect import BadInput, Board, IllegalMove
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import load_game

CROSSING = "B2 A5 C4 F5 B4 A4 C2"  # Black's B4-C2 lies across its own B2-C4.


def test_in_twixt_own_links_cross_only_on_paper():
    assert after("twixt", 6, CROSSING).links() == [("B2", "C4"), ("C2", "B4")]
    assert after("twixt-boxed", 6, CROSSING).links() == [("B2", "C4")]


def test_in_twixt_an_enemy_link_bars_the_way():
    assert after("twixt", 6, "B2 B4 C4 C2").links() == [("B2", "C4")]


def test_in_twixt_nobody_plays_on_the_opponents_sides():
    with pytest.raises(IllegalMove, match="opponent's side"):
        Board(6, "twixt").play("A3")
    with pytest.raises(BadInput, match="opponent's sides"):
        set_up("twixt", 6, white="C1")


def test_onyx_starts_with_stones_only_at_a_multiple_of_four():
    assert Board(12, "onyx").stones("black") == ["A6", "A7", "L6", "L7"]
    assert Board(6, "onyx").stones("black") == []


def test_in_onyx_crossed_corners_capture_unless_the_centre_is_held():
    assert after("onyx", 6, "B1 C1 F6 B2 C2x").stones("white") == []
    assert after("onyx", 6, "BC12 C1 B1 B2 C2").stones("white") == ["B2", "C1"]
    with pytest.raises(IllegalMove, match="corners are empty"):
        after("onyx", 6, "B1 b1/c2")


def test_in_cross_a_y_wins_though_it_holds_a_line():
    board = set_up("cross", 3, "B1 B2 C3 D4 D5")
    assert (board.winner, board.ending) == ("white", "line")
    board = set_up("cross", 3, "A1 B2 D4 E5 D3 E3")
    board.play("C3")
    assert (board.winner, board.ending) == ("black", "y")


def test_in_chameleon_a_chain_wins_for_the_owner_of_its_sides():
    board = set_up("chameleon", 3, "A2 B2")
    board.play("C2,black")
    assert (board.winner, board.winning_chain()) == ("white", ["A2", "B2", "C2"])


def test_in_nex_a_chain_that_the_same_turn_breaks_does_not_win():
    board = set_up("nex", 3, "B1 A1", grey="B2 B3")
    board.play("*B1,B2,B3")
    assert not board.is_over and board.stones("grey") == ["B1"]
    board = set_up("nex", 3, "B1 A1", grey="B2 B3")
    board.play("B2,B3,A1")
    assert board.winner == "black"


def test_in_nex_the_stone_given_up_is_not_one_just_taken():
    with pytest.raises(IllegalMove, match="one of your own to give up"):
        set_up("nex", 3, "A1", grey="B2 B3").play("B2,B3,B3")


@pytest.mark.parametrize(("game", "winner"), [("star", None), ("starweb", "white"), ("iris", None)])
def test_two_passes_on_an_empty_board(game, winner):
    board = after(game, 4, "pass pass")
    assert (board.ending, board.winner) == ("passes", winner)


def test_poly_y_also_reads_a_ring_a_side_and_an_offset():
    assert after("poly-y", 4, "(3,1,2) 0,0,0").moves == ["A6", "D1"]


def has_loop(stones, near):
    """Some cell cannot reach the outside once all the stones but itself are walls."""
    rim = {point for point in near if len(near[point]) < 6}
    for inner in near.keys() - rim:
        free = (near.keys() - stones) | {inner}
        if not next(group for group in groups(free, near) if inner in group) & rim:
            return True
    return False


@pytest.mark.parametrize("seed", range(12))
def test_bobina_agrees_with_a_plain_reference(seed):
    board, random = Board(3 + seed % 2, "bobina"), np.random.default_rng(seed)
    near, first, winner = touching(board.game), None, None
    held = {point: "grey" for point in near if len(near[point]) == 3}
    while winner is None:
        mover, waiting = ("black", "white")[:: -1 if len(board.moves) % 2 else 1]
        empty = sorted(near.keys() - held)
        assert set(board.legal_moves()) == {*empty, *(f"grey,{point}" for point in empty)}
        point, stone = random.choice(empty), "grey" if random.random() < seed / 16 else mover
        board.play(f"grey,{point}" if stone == "grey" else point)
        held[point], first = stone, first or (stone != "grey" and waiting)
        for colour in waiting, mover:
            if has_loop({p for p in held if held[p] in (colour, "grey")}, near):
                winner = colour
        winner = winner or (first if len(held) == len(near) else None)
        assert board.winner == winner


def star_y_board(rings):
    """Each cell's neighbours, and its sides, from the published description."""

    def name(ring, side, offset):
        return f"{'*STAR'[(side + offset // ring) % 5]}{ring}{offset % ring}"

    cells = [(m, j, i) for m in range(1, rings + 1) for j in range(5) for i in range(m)]
    near = {name(*cell): set() for cell in cells}
    for m, j, i in cells:
        inner = [(m - 1, j, i), (m - 1, j, max(i - 1, 0))] if m > 1 else [(1, j + 2, 0)]
        for other in (m, j, i + 1), *inner:
            near[name(m, j, i)].add(name(*other))
            near[name(*other)].add(name(m, j, i))
    return near, [{name(rings, j, i) for i in range(rings + 1)} for j in range(5)]


@pytest.mark.parametrize("seed", range(12))
def test_star_y_agrees_with_a_plain_reference(seed):
    near, sides = star_y_board(2 + seed % 3)

    def wins(group):
        return any(all(group & sides[(j + k) % 5] for k in (0, 1, 3)) for j in range(5))

    for board in random_steps("star-y", 2 + seed % 3, seed):
        won = [c for c in ("black", "white") if any(map(wins, groups(board.stones(c), near)))]
        assert [board.winner] == (won or [None])
    assert won


def solved(game, size):
    return Solver(load_game(game, size)).solve(Board(size, game, swap=False))


@pytest.mark.parametrize("size", [2, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_the_opener_wins_misere_hex_exactly_on_even_boards(size):
    assert solved("misere-hex", size).value == (-1) ** size


@pytest.mark.parametrize("size", [3, 4, 5, pytest.param(6, marks=pytest.mark.slow)])
def test_the_solver_finds_ys_published_openings(shared_data, size):
    published = json.loads((shared_data / "solved" / "y_openings.json").read_text())["sizes"]
    values = {move.upper(): 1 for move in published[str(size)]["win"]}
    values |= {move.upper(): -1 for move in published[str(size)]["lose"]}
    assert solved("y", size).moves == values


@pytest.mark.parametrize(
    ("game", "size", "moves"),
    [
        ("twixt", 5, "C3 B2 B1 D4 D2 A3 B4 E2 C5 C2 D1 B3"),
        ("chameleon", 3, "B2,black A1,white C3,white"),
        ("nex", 3, "A1,B2 C1,A3 C3,B1"),
        ("unlur", 3, "C3 pass B2 D4 A1 C2 E5 D3 B1 E4 C4 A3"),
        ("iris", 3, "C3 A1,E5 B2,D4 B1,D5 C2,C4"),
    ],
)
def test_the_solver_agrees_with_plain_minimax_over_whole_turns(game, size, moves):
    known, board = {}, after(game, size, moves)
    seat = board.seat_of(board.turn)

    def value(board):
        if board.is_over:
            return 0 if board.winner is None else 1 if board.seat_of(board.winner) == seat else -1
        key = board.turn, board.planes("stones").tobytes()
        if key not in known:
            known[key] = (max if board.seat_of(board.turn) == seat else min)(values(board).values())
        return known[key]

    def values(board):
        afters = {move: board.copy() for move in board.legal_moves()}
        return {move: later.play(move) or value(later) for move, later in afters.items()}

    assert Solver(board.game).solve(board).moves == values(board) != {}


def test_a_scored_game_shows_the_winners_best_group():
    board = after("iris", 3, "C3 pass A1,E5 pass B2,D4 pass pass")
    assert board.winner == "black" and board.score("black") == (2,)
    assert sorted(board.winning_chain()) == ["A1", "B2", "C3", "D4", "E5"]
