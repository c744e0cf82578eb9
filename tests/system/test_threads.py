import copy
import math
import pickle
import threading
from contextlib import suppress

import pytest

from gonnect import BadInput, Board, VectorEnv, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.players import Budget
from gonnect.system.threads import end_if_abandoned, in_threads


def test_threads_that_share_an_env_take_turns():
    env = VectorEnv(256, 5, seed=0)

    def steps():
        for _ in range(300):
            with suppress(BadInput):  # The other thread has moved meanwhile.
                env.step(env.random_moves())
            planes = env.observe("stones")
            assert not (planes[:, 1] & planes[:, 2]).any()

    in_threads([steps, steps])


def test_threads_that_share_a_board_leave_a_game_that_could_be_played():
    board = Board(9, swap=False)

    def moves():
        for _ in range(300):
            with suppress(BadInput):
                board.play(board.legal_moves()[0])
                board.play(board.legal_moves()[-1])
                board.undo()
                board.undo()

    in_threads([moves] * 3)
    again = board.initial()
    for move in board.moves:
        again.play(move)
    assert str(again) == str(board)


@pytest.mark.parametrize("method", ["choose", "analyse", "choose_many", "analyse_many"])
def test_a_bot_thinks_for_one_thread_at_a_time(method, monkeypatch):
    bot, board, inside = load_player("builtin@2"), Board(5, swap=False), threading.Barrier(2)
    thinker = bot._thinker

    def meeting(*arguments):
        with pytest.raises(threading.BrokenBarrierError):
            inside.wait(0.05)
        return thinker(*arguments)

    monkeypatch.setattr(bot, "_thinker", meeting)
    asked = [board] if "many" in method else board
    in_threads([lambda: getattr(bot, method)(asked)] * 2)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_what_takes_turns_can_still_be_copied(clone):
    clone(Board(3)).play("A1")
    clone(VectorEnv(1, 3)).step([0])
    assert clone(load_player("rave@5")).choose(Board(3))


def test_one_failure_abandons_the_other_threads():
    def endless():
        while True:
            end_if_abandoned()

    with pytest.raises(ZeroDivisionError):
        in_threads([endless, lambda: 1 / 0])


@pytest.mark.parametrize("spec", ["rave@9000s", "uct@10000000", "builtin@9000s", "builtin@900000"])
def test_a_match_that_is_stopped_does_not_wait_for_the_move(spec):
    class AtTheThirdLook(threading.Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks >= 3

    player, stop = load_player(spec), AtTheThirdLook()
    assert play_match(player, player, Board(9).game, 1, stop=stop).games == []
    assert stop.looks == 3


@pytest.mark.parametrize("spec", ["random", "rave@5", "builtin@2"])
def test_boards_may_come_from_a_generator_that_goes_on_changing_one(spec):
    def positions():
        board = Board(3, swap=False)
        for move in "A1", "C1", "B2":
            board.play(move)
            yield board

    player, legal = load_player(spec), [board.legal_moves() for board in positions()]
    assert list(map(list.__contains__, legal, player.choose_many(positions()))) == [True] * 3
    if spec != "random":
        found = player.analyse_many(positions())
        assert [len(analysis.candidates) for analysis in found] == list(map(len, legal))


@pytest.mark.parametrize(
    "limits",
    [
        *({"seconds": seconds} for seconds in (math.nan, math.inf, -1, "2")),
        *({"visits": visits} for visits in (math.nan, math.inf, 0, 2.5, "2")),
        {"stop": True},
    ],
    ids=str,
)
def test_a_budget_that_means_nothing_is_refused(limits):
    with pytest.raises(BadInput, match="a search"):
        Budget(**limits)
