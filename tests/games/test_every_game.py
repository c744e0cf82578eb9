"""What holds for all of our games."""

import itertools
import math

import numpy as np
import pytest
from games.walks import OURS, after, random_steps, touching
from refereed_games import FORMATS, disagreements

from gonnect import BadInput, Board, IllegalMove, load_player
from gonnect.evaluation.analysis.openings import map_openings
from gonnect.evaluation.matches.match import play_match
from gonnect.evaluation.matches.pairings import random_openings
from gonnect.games import load_game
from gonnect.games.conformance import check_game
from gonnect.players import Analysis, Analyst, Budget, Candidate

# At the standard size: the points and the symmetries, as the inventors' boards have them.
BOARDS = {
    **{"twixt": (572, 4), "twixt-boxed": (572, 4), "onyx": (204, 2), "unlur": (169, 12)},
    **{"cross": (127, 12), "coil": (127, 12), "bobina": (127, 12), "misere-hex": (121, 2)},
    **{"chameleon": (121, 4), "nex": (121, 2), "pex": (128, 1), "misere-y": (91, 6)},
    **{"obtuse-y": (271, 6), "bent-y": (93, 6), "poly-y": (106, 10), "star": (75, 6)},
    **{"star-star": (275, 10), "double-star": (275, 10), "star-y": (275, 10)},
    **{"starweb": (217, 12), "side-stitch": (169, 2), "exo-hex": (127, 6), "iris": (127, 12)},
    **{"conhex": (69, 4), "slither": (81, 4), "slither-original": (81, 4)},
}


@pytest.mark.parametrize("name", OURS)
def test_it_conforms_on_its_smallest_board(name):
    check_game(name, load_game(name).sizes[0], games=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", OURS)
def test_it_conforms_on_larger_boards(name):
    game = load_game(name)
    for size in {*game.sizes[1:2], game.small_size or 7, game.size}:
        check_game(name, size, games=1)


@pytest.mark.parametrize("name", BOARDS)
def test_its_boards(name):
    game, small = load_game(name), load_game(name, load_game(name).small_size)
    assert (game.area, len(game.symmetries)) == BOARDS[name]
    assert 30 <= small.area <= 130
    for board in game, small, load_game(name, game.sizes[-1]):
        spots = np.array([complex(*spot) for spot in board.geometry.spots.values()])
        gaps = abs(spots[:, None] - spots) + np.eye(len(spots))
        assert gaps.min() > 0.98 and len(spots) == board.area


@pytest.mark.parametrize("every", [20, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("file", FORMATS)
def test_it_agrees_with_an_outside_referee(shared_data, file, every):
    assert set(disagreements(shared_data / "games" / f"{file}.jsonl", every)) == {None}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (('"winner":2', '"winner":1'), "for the winner we have 2, not 1"),
        (("3,2]", "3,3]"), "before move 3 we have 2 legal moves, not 3"),
        (('"A2"', '"A1"'), "occupied"),
        (('"moves"', '"turns"'), "not a game in a format that we know"),
    ],
)
def test_a_referee_that_differs_is_reported(tmp_path, change, problem):
    game = '{"size":2,"moves":["A1","A2","B2"],"legal_counts":[4,3,2],"winner":2}'
    path = tmp_path / "misere_hex.jsonl"
    path.write_text(f"{game}\n\n{game.replace(*change)}\n")
    sound, damaged = disagreements(path)
    assert sound is None and "line 3" in damaged and problem in damaged


@pytest.mark.parametrize("name", BOARDS)
def test_a_game_is_played_again_from_its_turns_and_taken_back(name):
    *_, board = random_steps(name, load_game(name).sizes[0], 1)
    again = Board(board.size, name, swap=False)
    for move in board.moves:
        again.play(move.lower())
    assert (again.steps, again.winner, again.swapped) == (board.steps, board.winner, board.swapped)
    assert [again.undo() for _ in board.moves] == board.moves[::-1]
    assert (again.state() == again.game.new_state()).all() and not again.swapped


@pytest.mark.parametrize("name", BOARDS)
def test_rollout_search_beats_random_play(name):
    game = load_game(name, load_game(name).small_size)
    players = load_player("rave@100"), load_player("random")
    match = play_match(*players, game, 12, seed=0, threads=1)
    assert match.score > 0.5 and match.forfeits.wins == match.forfeits.losses == 0


@pytest.mark.parametrize("name", BOARDS)
def test_openings_are_two_whole_turns_and_seldom_repeat(name):
    game = load_game(name, load_game(name).small_size)
    boards = list(itertools.islice(random_openings(game, 0), 10))
    assert {(len(board.moves), board.is_mid_turn) for board in boards} == {(2, False)}
    assert len({tuple(board.moves) for board in boards}) == 10


@pytest.mark.parametrize("name", ["nex", "chameleon"])
def test_swap_follows_a_whole_turn_which_an_analyst_chooses(name):
    board, player = Board(4, name), load_player("rave@30", seed=0)
    first, second = player.choose(board).split(",")
    board.step(first)
    assert not board.can_swap
    board.step(second)
    board.play("swap")
    assert (board.moves, board.steps) == ([f"{first},{second}", "swap"], [first, second, "swap"])
    assert player.analyse(board).move in board.legal_moves()


def test_an_opening_map_is_for_the_player_who_passes_whatever_colour_that_brings():
    class Optimist(Analyst):
        def analyse(self, board, budget=None):
            return Analysis("A1", 0.8, 1, (Candidate("A1", 1, 0.8, 1, ("A1",)),))

    chances = map_openings(Optimist("optimist", Budget(1)), after("unlur", 3, "C3")).chances
    assert chances["pass"] == chances["B2"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("name", "size", "sizes"),
    [("onyx", 7, "4, 6, 8"), ("starweb", 5, "4, 7 and 10"), ("side-stitch", 9, "7, 8 and 10")],
)
def test_a_size_that_a_game_lacks_is_refused_with_those_it_has(name, size, sizes):
    with pytest.raises(BadInput, match=sizes):
        load_game(name, size)


@pytest.mark.parametrize(
    ("name", "move", "cause"),
    [
        ("star-star", "A1", "one of \\*STAR"),
        ("onyx", "AB12", "like BC12"),
        ("pex", "D4", "A1Y and A1G"),
        ("bent-y", "F4", "ring's letter"),
        ("chameleon", "A1,red", "also black or white"),
        ("exo-hex", "N1", "the columns are A B C D E F G H I J K L M and the rows 1 to 13"),
        ("unlur", "swap", "unlur has no swap rule"),
        ("star-star", "pass", "no passing"),
    ],
)
def test_a_move_that_a_game_lacks_is_refused_with_those_it_has(name, move, cause):
    with pytest.raises(IllegalMove, match=cause):
        Board(game=name).play(move)


@pytest.mark.parametrize("name", ["pex", "onyx", "bent-y", "poly-y"])
def test_no_two_edges_of_a_flat_board_cross(name):
    game = load_game(name, load_game(name).small_size)
    spots = {place: complex(*spot) for place, spot in game.geometry.spots.items()}

    def parts(edge, other):
        start, step = spots[edge[0]], spots[edge[1]] - spots[edge[0]]
        return math.prod(((spots[end] - start) / step).imag for end in other) < -1e-9

    pairs = itertools.combinations(game.geometry.edges, 2)
    assert not any(parts(one, two) and parts(two, one) for one, two in pairs)
    assert min(map(len, touching(game).values())) >= 2
