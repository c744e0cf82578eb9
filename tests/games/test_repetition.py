"""Hop: each side moves its one stone to any free point, and a repeated position may lose."""

import clumps_game
import numpy as np
import pytest
from clumps_game import MOVER, POINTS, RESULT, SIZE, Clumps

from gonnect import BadInput
from gonnect.compiled import kernel
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import load_game, registry
from gonnect.games.conformance import check_game
from gonnect.games.contract import CAPPED, EMPTY, other
from gonnect.players.style import Style

CAP = 60


@kernel
def play(state, move):
    """After the points come the count of moves, and a hash of each position so far."""
    area = state[SIZE] ** 2
    stones, history = state[POINTS : POINTS + area], state[POINTS + area :]
    code = 0
    for point in range(area):
        if stones[point] == state[MOVER]:
            stones[point] = EMPTY
        elif stones[point] != EMPTY:
            code = point + 1
    if move < area:
        stones[move] = state[MOVER]
    state[MOVER] = other(state[MOVER])
    history[0] += 1
    history[history[0]] = (code * 50 + move) * 3 + state[MOVER]
    visits = 0
    for earlier in history[1 : history[0] + 1]:
        visits += earlier == history[history[0]]
    if visits >= history[-1]:
        state[RESULT] = state[MOVER]
    elif history[0] == CAP:
        state[RESULT] = CAPPED


@kernel
def observe(state, planes):
    clumps_game.observe(state[: POINTS + state[SIZE] ** 2], planes)


@kernel
def survey(state, stones, chain):
    clumps_game.survey(state[: POINTS + state[SIZE] ** 2], stones, chain)


def hop(losing_visit):
    class Hop(Clumps):
        kernels = (*Clumps.kernels, play, observe, survey)
        sizes, standard_size, move_cap = range(5, 6), 5, CAP
        state_length = POINTS + 25 + CAP + 2

        def new_state(self, *arguments, **options):
            state = super().new_state(*arguments, **options)
            state[-1] = losing_visit
            return state

    return Hop


@pytest.mark.parametrize("losing_visit", [2, 3, 5])
def test_a_game_in_which_a_repetition_loses_is_caught_and_never_solved(monkeypatch, losing_visit):
    kind = hop(losing_visit)
    monkeypatch.setattr(registry, "_kind", lambda name: kind)
    with pytest.raises(AssertionError, match="repetition cannot matter"):
        check_game("clumps", 5, games=0)
    with pytest.raises(BadInput, match="cannot be solved"):
        Solver(load_game("clumps", 5))
    assert not Style().search_settings(load_game("clumps", 5), 99).merges


def test_a_game_that_merely_can_repeat_is_let_through(monkeypatch):
    kind = hop(np.iinfo(np.int16).max)
    monkeypatch.setattr(registry, "_kind", lambda name: kind)
    check_game("clumps", 5, games=0)
    assert Style().search_settings(load_game("clumps", 5), 99).merges
