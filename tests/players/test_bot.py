import itertools
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players.stand_ins import (
    StandIn,
    after,
    board_after,
    bot_with,
    centrality,
    plane,
    random_game,
    wins_within,
)

from gonnect import BadInput, Board, load_player
from gonnect.players import Budget, thinker

seeds = st.integers(0, 10_000)
SINGLY_AND_BATCHED = pytest.mark.parametrize(
    "choose",
    [lambda bot, board: bot.choose(board), lambda bot, board: bot.choose_many([board])[0]],
    ids=["singly", "batched"],
)


def likes_the_centre(planes):
    return 4 * centrality(planes)


def shuns_wins(planes):
    return -20 * plane(planes, "own_wins")


def central_stones_count(planes):
    lead = plane(planes, "own") - plane(planes, "opponent")
    return max(-1, min(1, (lead * centrality(planes)).sum()))


@pytest.fixture
def ticking(monkeypatch):
    """A network that takes a millisecond a position, by a clock that nothing else moves."""
    network = StandIn()
    monkeypatch.setattr("time.monotonic", lambda: network.evaluations / 1000)
    return network


@SINGLY_AND_BATCHED
@pytest.mark.parametrize("visits", [1, 30])
@settings(max_examples=8)
@given(seed=seeds)
def test_a_win_in_one_is_never_missed_whatever_the_network_says(choose, visits, seed):
    bot = bot_with(StandIn(shuns_wins), visits, temperature=1)
    for board in list(random_game(4, seed))[-6:]:
        if any(wins_within(board, move, 1) for move in board.legal_moves()):
            assert wins_within(board, choose(bot, board), 1)
            assert wins_within(board, bot.analyse(board).move, 1)


@SINGLY_AND_BATCHED
@pytest.mark.parametrize(("moves", "size"), [("B3 B1 A3 C3", 3), ("D1 A1 C3 C4 D2 B1 B4 D4", 4)])
def test_a_proof_of_a_long_win_does_not_hide_a_win_in_two(choose, moves, size):
    bot = bot_with(StandIn(lambda planes: -likes_the_centre(planes)), 400)
    board = board_after(moves, size)
    assert wins_within(board, choose(bot, board), 2)
    assert wins_within(board, bot.analyse(board).move, 2)


def test_the_losses_of_a_solved_position_are_proved_and_avoided():
    analysis = bot_with(visits=2000).analyse(board_after("A1 B3 C3 A2 B2 B1", 3))
    best, *others = analysis.candidates
    assert (best.move, best.proven) == ("A3", False)
    assert others
    assert all(other.proven and other.value == -1 for other in others)


def test_a_proof_ends_the_search_and_is_carried_through_to_the_win():
    bot, board = bot_with(visits=100_000), board_after("B2", 3)
    analysis = bot.analyse(board)
    assert (analysis.proven, analysis.value) == (True, -1)
    assert analysis.visits < 100_000
    while not board.is_over:
        board.play(bot.choose(board))
    assert board.winner == "black"


@SINGLY_AND_BATCHED
def test_one_visit_is_the_policys_best_move_from_one_evaluation(choose):
    network = StandIn(lambda planes: 0.1 * centrality(planes))
    moves = {choose(bot_with(network, 1, seed), board_after("A2", 5)) for seed in range(10)}
    assert (moves, network.evaluations) == ({"C3"}, 10)


@SINGLY_AND_BATCHED
def test_moves_come_back_through_the_symmetry_that_the_search_used(choose):
    network = StandIn(lambda planes: 20 * plane(planes, "opponent_wins"))
    board = Board.from_stones(4, black="B1 B2 B3", white="D1", turn="white")
    assert {choose(bot_with(network, 1, seed), board) for seed in range(16)} == {"B4"}


def test_an_analysis_lists_every_legal_move_with_legal_lines():
    board = board_after("C3 B2", 5)
    analysis = bot_with(StandIn(likes_the_centre), 150).analyse(board)
    assert sorted(c.move for c in analysis.candidates) == sorted(board.legal_moves())
    assert sum(c.visits for c in analysis.candidates) + 1 == analysis.visits == 150
    assert sum(c.prior for c in analysis.candidates) == pytest.approx(1)
    for candidate in analysis.candidates:
        assert board_after(" ".join(["C3 B2", *candidate.line]), 5).moves[2] == candidate.move


def test_virtual_loss_fills_the_batches():
    network = StandIn()
    bot_with(network, 400).analyse(Board(7))
    assert sum(n >= thinker.MAX_WIDTH - 2 for n in network.batches) >= 15  # Less the cached.


def test_the_subtree_of_the_moves_played_is_reused():
    network = StandIn(likes_the_centre)
    bot, board = bot_with(network, 200), Board(7, swap=False)
    best = bot.analyse(board).candidates[0]
    network.batches.clear()
    assert bot.analyse(after(board, best.move)).visits == 200
    assert 0 < network.evaluations <= 200 - best.visits  # Less those in the cache.


def test_swap_keeps_the_tree_and_undo_starts_a_new_one():
    network = StandIn(likes_the_centre)
    bot, board = bot_with(network, 50), board_after("B2", 7, swap=True)
    analysis, evaluations = bot.analyse(board), network.evaluations
    assert bot.analyse(after(board, "swap")) == analysis and network.evaluations == evaluations
    board.undo()
    assert len(bot.analyse(board).candidates) == 49
    assert network.evaluations > evaluations


def test_a_position_that_two_orders_of_moves_reach_is_evaluated_once():
    seen = []
    network = StandIn(likes_the_centre, lambda planes: seen.append(planes.tobytes()) or 0)
    assert bot_with(network, 1000).analyse(Board(7, swap=False)).visits == 1000
    assert len(set(seen)) > 0.95 * len(seen) and len(seen) < 900  # One batch may hold it twice.


def test_the_same_stones_with_and_without_ko_are_searched_apart():
    bot = bot_with(visits=300)
    ko = board_after("B3 C3 A2 D2 B1 C1 E5 B2 C2", 5)
    free = Board.from_stones(5, ko.stones("black"), ko.stones("white"), "white")
    before = ko.copy()
    before.undo()
    for board, may_retake in (before, None), (ko, False), (free, True), (ko, False):
        moves = {candidate.move for candidate in bot.analyse(board).candidates}
        assert may_retake is None or ("B2" in moves) == may_retake


@settings(max_examples=15)
@given(seed=seeds, steps=st.lists(st.sampled_from(["best", "other", "undo", "swap"]), max_size=30))
def test_a_kept_tree_always_matches_the_board(seed, steps):
    bot, board = bot_with(visits=25, seed=seed), Board(4)
    for step in steps:
        if (step == "undo" and board.moves) or board.is_over:
            board.undo()
            continue
        candidates = [candidate.move for candidate in bot.analyse(board).candidates]
        assert sorted(candidates) == sorted(set(board.legal_moves()) - {"swap"})
        other = candidates[seed % len(candidates)]
        board.play(
            step if step in board.legal_moves() else candidates[0] if step == "best" else other
        )


def test_a_deep_analysis_does_not_strengthen_a_weak_level():
    bot, board = bot_with(visits=300), Board(7)
    bot.analyse(board)
    assert bot.analyse(board, Budget(5)).visits == 5


@SINGLY_AND_BATCHED
@pytest.mark.parametrize("swaps", [True, False])
def test_it_swaps_when_it_thinks_white_is_behind(choose, swaps):
    def one_colour_leads(planes):
        stones = plane(planes, "own").sum(), plane(planes, "opponent").sum()
        white_moves = stones[0] < stones[1]
        return 0.5 if white_moves != swaps else -0.5

    move = choose(bot_with(StandIn(value=one_colour_leads), 40), board_after("B2", 5, True))
    assert (move == "swap") == swaps


@SINGLY_AND_BATCHED
def test_it_swaps_a_proven_win_but_only_when_swap_is_on_offer(choose):
    bot = bot_with(visits=20_000)
    assert choose(bot, board_after("B2", 3, swap=True)) == "swap"
    assert choose(bot, board_after("B2 swap", 3, swap=True)) != "swap"
    assert choose(bot, board_after("B2", 3)) != "swap"


@pytest.mark.parametrize("budget", [Budget(1), Budget(1, 60.0)])
@pytest.mark.parametrize("sureness", [1, 0.05])
def test_under_swap_it_opens_with_any_move_that_it_thinks_even(budget, sureness):
    bot = bot_with(StandIn(value=lambda planes: sureness * central_stones_count(planes)))
    openings = {bot.choose(Board(5), budget) for _ in range(80)}
    assert openings == {"A3", "B2", "B4", "C1", "C5", "D2", "D4", "E3"}


def test_first_move_values_are_the_openers():
    values = bot_with(StandIn(value=central_stones_count), 1).first_move_values(Board(5))
    assert (values["C3"], values["B3"], values["A1"]) == (1, 0.5, -1)


def test_openings_vary_with_the_seed_and_repeat_with_it():
    def opening(seed):
        bot, board = bot_with(StandIn(likes_the_centre), 20, seed), Board(6, swap=False)
        for _ in range(4):
            board.play(bot.choose(board))
        return tuple(board.moves)

    assert opening(0) == opening(0)
    assert len({opening(seed) for seed in range(10)}) >= 6


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("seconds", [0.02, 0.3])
def test_a_time_budget_is_used_and_kept(ticking, swap, seconds):
    bot_with(ticking).choose(Board(13, swap=swap), Budget(seconds=seconds))
    assert 0.8 * seconds <= ticking.evaluations / 1000 <= 1.1 * seconds


def test_a_stop_is_heard_even_when_every_move_is_a_capped_draw():
    board, cycle = (
        board_after("C3 B1 B2 B3 C1 A2", 3),
        ["A3", "C2", "A1", "B3", "C1", "A2", "C3", "B1"],
    )
    for move in itertools.islice(itertools.cycle(cycle), board.game.move_cap - 7):
        board.play(move)
    bot = bot_with()
    bot.analyse(board, Budget(10))
    stop = threading.Event()
    stop.set()
    analysis = bot.analyse(board, Budget(stop=stop))
    assert (analysis.value, analysis.proven) == (0, False)
    assert analysis.visits < 100


def test_a_search_without_limit_stops_when_its_memory_is_full(monkeypatch):
    monkeypatch.setattr(thinker, "MAX_BYTES", 100_000)
    bot, board = bot_with(StandIn(likes_the_centre)), Board(7, swap=False)
    for _ in range(3):
        analysis = bot.analyse(board, Budget())
        assert 200 < analysis.visits < 300
        board.play(analysis.move)
    assert 200 < bot.analyse_many([board], Budget(10_000))[0].visits < 300


def test_boards_of_several_sizes_are_each_searched_on_their_own_board():
    bot, boards = load_player("builtin@1,exact=true"), [Board(n) for n in (5, 5, 9, 4, 5)]
    for board, analysis in zip(boards, bot.analyse_many(boards), strict=True):
        assert {candidate.move for candidate in analysis.candidates} == {*board.legal_moves()}
    for board, move in zip(boards, bot.choose_many(boards), strict=True):
        assert move in board.legal_moves()


def test_live_analysis_deepens_until_it_is_stopped(ticking):
    stop, visits = threading.Event(), []
    for analysis in bot_with(ticking).analyse_live(Board(9), 0.05, stop):
        visits.append(analysis.visits)
        if len(visits) == 3:
            stop.set()
    first, second, third = visits
    assert first < second < third


def test_a_network_that_gives_nan_still_gets_a_legal_move():
    network = StandIn(lambda planes: planes[0] * float("nan"), lambda planes: float("nan"))
    board = board_after("C3", 5)
    assert bot_with(network, 20).choose(board) in board.legal_moves()


def test_a_finished_game_and_an_empty_budget_are_refused():
    with pytest.raises(BadInput, match="game is over"):
        bot_with().choose(board_after("B1 A1 B2 A2 B3", 3))
    with pytest.raises(BadInput, match="at least one visit"):
        Budget(0)


def test_sharpness_is_the_power_of_the_priors():
    def priors(sharpness):
        bot = load_player(f"builtin@1,sharpness={sharpness}", seed=0)
        return np.sort([candidate.prior for candidate in bot.analyse(Board(5)).candidates])

    roots = np.sqrt(priors(1))
    assert priors(0.5) == pytest.approx(roots / roots.sum(), rel=1e-4)
