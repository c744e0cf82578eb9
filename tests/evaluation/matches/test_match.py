import itertools
import weakref

import numpy as np
import pytest
from players.stand_ins import StandIn, bot_with, centrality
from sample_games import every_game

from gonnect import load_player
from gonnect.evaluation.matches.match import Tally, play_match
from gonnect.evaluation.matches.pairings import even_openings, random_openings
from gonnect.evaluation.matches.statistics import Sprt
from gonnect.games import load_game
from gonnect.players import Forfeit, Player
from gonnect.players.player import Resignation


class Scripted(Player):
    """Plays the first of its moves that is legal."""

    def __init__(self, moves):
        super().__init__(moves)

    def choose(self, board, budget=None):
        return next((move for move in self.name.split() if move in board.legal_moves()), "Z9")


def test_a_pair_shares_its_opening_and_exchanges_colours():
    match = play_match(load_player("random"), load_player("random"), load_game(size=5), 20, seed=1)
    for first, second in zip(match.games[::2], match.games[1::2], strict=True):
        assert first.board.moves[:2] == second.board.moves[:2]
        assert (first.a_colour, second.a_colour) == ("black", "white")


def test_openings_are_distinct_up_to_symmetry_while_they_last():
    game = load_game(size=3)
    boards = itertools.islice(random_openings(game, 0), 24)
    classes = [
        min(map(tuple, game.symmetries[:, list(map(game.parse_move, b.moves))])) for b in boards
    ]
    assert len(set(classes[:12])) == len(set(classes[12:])) == len(set(classes)) == 12


def test_even_openings_are_judged_by_both_players_alike():
    def lead(planes):
        return ((planes[1] - planes[2]) * centrality(planes)).sum() / 3

    def leads(*judges):
        boards = even_openings(
            load_game(size=7), [bot_with(StandIn(value=j)) for j in judges], 32, 0
        )
        return [lead(board.planes() / 255) for board in itertools.islice(boards, 32)]

    assert np.abs(leads(lead, lead)).max() < 0.06 < np.abs(leads(np.min, np.min)).mean()
    high, low = (lambda planes: lead(planes) + 0.4), lead
    assert np.mean(leads(high, low)) == np.mean(leads(low, high)) == pytest.approx(-0.2, abs=0.03)


@pytest.mark.parametrize("name", every_game("gonnect", "hex", "unlur", "nex"))
def test_the_smallest_board_has_even_openings_that_are_not_over(name):
    game, players = load_game(name, load_game(name).sizes[0]), [load_player("random")] * 2
    boards = itertools.islice(even_openings(game, players, 4, 0), 8)
    assert {(board.is_over, board.is_mid_turn) for board in boards} == {(False, False)}


@pytest.mark.parametrize("other", [None, "rave@5"])
def test_many_threads_still_fill_a_devices_batches(other):
    def batches(threads):
        bot, rules = bot_with(device := StandIn(), 2), {"openings": "random", "seed": 1}
        play_match(
            bot,
            load_player(other) if other else bot,
            load_game(size=4),
            64,
            threads=threads,
            **rules,
        )
        return np.mean(device.batches)

    assert batches(16) > 0.75 * batches(1) > 15


def test_a_device_holds_a_few_bots_however_many_have_played():
    loaded = weakref.WeakSet()

    def network(file):
        loaded.add(stand_in := StandIn())
        return stand_in

    bots = [load_player("builtin@1", network=network) for _ in range(9)]
    for pairing in itertools.pairwise([*bots, bots[0]]):
        assert len(play_match(*pairing, load_game(size=3), 2).games) == 2
    assert 2 <= len(loaded) <= 4


def test_a_bot_against_itself_is_even_and_its_games_differ():
    bot = load_player("builtin@16")
    match = play_match(bot, bot, load_game(size=7), 200, openings="random", seed=1, threads=2)
    # Four standard errors. A 95% interval would miss for one bot, or one kind of CPU, in twenty.
    assert abs(match.elo.elo) < 80
    assert match.distinct_games >= 190


def test_a_seed_gives_the_same_games_and_threads_do_not_share_it():
    def games(seed):
        players = load_player("random"), load_player("random")
        match = play_match(*players, load_game(size=7), 8, swap=True, seed=seed, threads=2)
        return [tuple(game.board.moves) for game in match.games]

    assert games(1) == games(1) != games(2)
    assert len(set(games(1))) == 8


def test_after_a_swap_the_win_goes_to_the_player_and_not_to_the_seat():
    opener, swapper = Scripted("A1 C1 C2"), Scripted("swap A2 A3")
    (game,) = play_match(opener, swapper, load_game(size=3), 1, swap=True).games
    assert game.board.moves == ["A1", "swap", "C1", "A2", "C2", "A3"]
    assert (game.winner, game.a_colour, game.score) == ("black", "white", 0)


def test_a_capped_game_is_a_draw():
    class Cycler(Player):
        def choose(self, board, budget=None):
            return ("C3 B1 B2 B3 C1 A2" + " A3 C2 A1 B3 C1 A2 C3 B1" * 4).split()[len(board.moves)]

    match = play_match(Cycler("a"), Cycler("b"), load_game(size=3), 2, swap=True)
    assert match.tallies_by("ending") == {"cap": Tally(0, 0, 2)}
    assert match.elo.elo == 0


def test_an_illegal_move_forfeits_and_the_match_goes_on():
    match = play_match(Scripted("none"), load_player("random"), load_game(size=5), 4)
    assert match.tallies_by("ending") == {"forfeit": Tally(0, 4, 0)}
    assert "Z9" in match.games[0].forfeit
    assert (match.forfeits, match.played_out) == (Tally(0, 4, 0), [])


@pytest.mark.parametrize(("reason", "ending"), [(Forfeit, "forfeit"), (Resignation, "resignation")])
def test_only_the_games_that_a_player_gives_up_are_lost_by_that(reason, ending):
    class HatesWhite(Scripted):
        def choose(self, board, budget=None):
            if board.turn == "white":
                raise reason("no")
            return super().choose(board)

    players = HatesWhite("A1 A2 A3"), Scripted("C1 C2 C3")
    match = play_match(*players, load_game(size=3), 4, swap=True, threads=1)
    assert match.tallies_by("ending") == {"connection": Tally(2, 0, 0), ending: Tally(0, 2, 0)}
    is_forfeit = ending == "forfeit"
    assert (match.forfeits.losses, match.played_out) == ((2, []) if is_forfeit else (0, [0.5, 0.5]))


@pytest.mark.parametrize(("order", "verdict"), [(1, "high"), (-1, "low")])
def test_sprt_stops_early_and_counts_games_in_the_order_that_they_started(order, verdict):
    players = [load_player("rave@50"), load_player("random")][::order]
    match = play_match(*players, load_game(size=5), 10_000, sprt=Sprt(0, 100), seed=1)
    assert match.verdict == verdict
    assert [game.number for game in match.games] == list(range(len(match.games)))
    assert len(match.games) < 100
