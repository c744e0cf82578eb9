"""One search on several cores."""

import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players.stand_ins import StandIn, board_after, bot_with, centrality, random_game

from gonnect import BadInput, Board, load_player, match
from gonnect.players import Budget, bot, thinker
from gonnect.system.threads import in_threads


@given(st.integers(0, 1000), st.integers(2, 4), st.integers(1, 400))
@settings(max_examples=15)
def test_threads_leave_a_sound_tree_with_the_visits_that_were_asked_for(seed, threads, visits):
    boards = list(random_game(4, seed))
    player = bot_with(StandIn(centrality), visits, threads=threads)
    analysis = player.analyse(boards[seed % len(boards)])
    assert analysis.visits == visits or (analysis.proven and analysis.visits < visits)
    assert sum(move.visits for move in analysis.candidates) >= analysis.visits - 1
    forest = player._thinkers[True].search.forest
    nodes = forest.nodes[0, : forest.trees[0]["nodes"]]
    assert not nodes["pending"].any() and nodes["visits"].all()


def test_two_batches_are_in_flight_at_once():
    meeting, met = threading.Barrier(2), threading.Event()

    class Meeting(StandIn):
        def evaluate(self, batch):
            if threading.current_thread() is not threading.main_thread() and not met.is_set():
                meeting.wait(30)
                met.set()
            return super().evaluate(batch)

    assert bot_with(Meeting(), 200, threads=2).analyse(Board(7)).visits == 200
    assert met.is_set()


def test_a_failure_on_one_thread_ends_the_search_and_the_next_starts_afresh():
    class Failing(StandIn):
        def evaluate(self, batch):
            if 100 < self.evaluations < 1000:
                self.batches.append(1000)
                raise MemoryError
            return super().evaluate(batch)

    player, board = bot_with(Failing(), 300, threads=2), board_after("C3", 7)
    with pytest.raises(MemoryError):
        player.analyse(board)
    assert player.analyse(board).visits == 300


def test_a_search_on_threads_is_abandoned_with_its_caller():
    player = bot_with(network := StandIn(), 10**6, threads=2)
    assert (
        in_threads([lambda: player.analyse(Board(9))], until=lambda: network.evaluations > 99) == []
    )
    assert network.evaluations < 1000


def test_only_a_timed_search_outside_a_match_takes_every_core(monkeypatch):
    taken, think = set(), thinker.Thinker.think

    def noted(self, board, budget, deadline, random, threads):
        taken.add((budget.visits, threads))
        think(self, board, budget, deadline, random, threads)

    monkeypatch.setattr(thinker.Thinker, "think", noted)
    monkeypatch.setattr(bot, "usable_cores", lambda: 3)
    player = load_player("builtin@0.001s")
    match(player, "random", size=4, games=2)
    assert taken == {(2, 1), (None, 1)}
    player.analyse(Board(4), Budget(50))
    player.analyse(Board(4))
    assert taken == {(2, 1), (None, 1), (50, 1), (None, 3)}


def test_threads_are_whole_and_tell_players_apart_only_when_there_are_several():
    plain, one, two = (
        load_player(f"builtin@9{s}").identity for s in ("", ",threads=1", ",threads=2")
    )
    assert plain == one != two and "threads" not in plain
    with pytest.raises(BadInput, match="whole number"):
        load_player("builtin@9,threads=1.5")
