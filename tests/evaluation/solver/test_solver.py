from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players.stand_ins import StandIn, bot_with

from gonnect import Board, load_player
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.guided import GuidedSolver
from gonnect.evaluation.solver.score import score_player
from gonnect.games import batch, contract, load_game
from gonnect.players import Player

THREE = load_game("gonnect", 3)


def after(size, moves, swap=False):
    board = Board(size, swap=swap)
    for move in moves.split():
        board.play(move)
    return board


def solve(size, moves, swap=False, **limits):
    board = after(size, moves, swap)
    return Solver(board.game, **limits).solve(board)


def planes_of(state):
    return batch.observations(THREE, state[None], THREE.plane_count("stones"))[0]


def name_of(state):
    return contract.mover(THREE.rules, state), planes_of(state).tobytes()


@pytest.fixture(scope="module")
def exhaustive():
    """Every reachable 3x3 position with its value: a plain fixed point, without symmetry."""
    rules, start = THREE.rules, THREE.new_state(capped=False)
    states, children, waiting = {name_of(start): start}, {}, [name_of(start)]
    while waiting:
        name, moves = waiting.pop(), np.empty(9, np.int16)
        children[name] = []
        for move in moves[: contract.legal(rules, states[name], moves)].tolist():
            child = states[name].copy()
            contract.play(rules, child, move)
            children[name].append(name_of(child))
            if states.setdefault(children[name][-1], child) is child:
                waiting.append(children[name][-1])
    values, known = {}, -1
    while len(values) > known:
        known = len(values)
        for name in states.keys() - values.keys():
            replies = [values.get(child) for child in children[name]]
            if -1 in replies or None not in replies:  # Whoever cannot move has lost.
                values[name] = 1 if -1 in replies else -1
    return {name: (state, values.get(name, 0)) for name, state in states.items()}


def test_the_exhaustive_analysis_finds_the_778_positions_and_9_draws_of_the_rules(exhaustive):
    distinct = {}
    for state, value in exhaustive.values():
        is_over = contract.result(THREE.rules, state) != contract.ONGOING
        if not is_over or THREE.endings[contract.ending(THREE.rules, state)] != "connection":
            flat = planes_of(state).reshape(-1, 9)
            distinct[min(flat[:, symmetry].tobytes() for symmetry in THREE.symmetries)] = value
    assert (len(distinct), Counter(distinct.values())[0]) == (778, 9)


def test_the_solver_agrees_with_exhaustive_analysis_on_every_3x3_position(exhaustive):
    states, values = zip(*exhaustive.values(), strict=True)
    assert Solver(THREE).values(states) == list(values)


def test_it_agrees_on_every_draw_and_a_sample_of_the_rest_from_an_empty_table(exhaustive):
    for index, (state, value) in enumerate(exhaustive.values()):
        if value == 0 or index % 20 == 0:
            assert Solver(THREE, megabytes=0.1).values([state]) == [value]


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_what_was_asked_before_does_not_change_an_answer(exhaustive, seed):
    solver, known = Solver(THREE), list(exhaustive.values())
    draws = [entry for entry in known if entry[1] == 0]
    random = np.random.default_rng(seed)
    for pool in [known, draws] * 40:
        state, value = pool[random.integers(len(pool))]
        assert solver.values([state]) == [value]


def test_a_table_that_is_too_small_gives_unknown_but_never_a_wrong_value(exhaustive):
    states, values = zip(*exhaustive.values(), strict=True)
    solver = Solver(THREE, megabytes=0.003)
    found = solver.values(states)
    assert solver.limit == "memory"
    assert None in found
    assert all(answer in (None, value) for answer, value in zip(found, values, strict=True))


def test_every_first_move_wins_on_3x3():
    solution = solve(3, "")
    assert (solution.value, list(solution.moves.values())) == (1, [1] * 9)


def test_a_cycle_that_neither_side_can_leave_with_profit_is_a_draw():
    solution = solve(3, "A1 B3 C3 A2 B2 B1")
    assert (solution.value, solution.moves) == (0, {"A3": 0, "C2": -1, "C1": -1})


def test_the_move_cap_is_ignored():
    lead, cycle = "C3 B1 B2 B3 C1 A2 ", "A3 C2 A1 B3 C1 A2 C3 B1 "
    late = lead + cycle * 3 + "A3 C2 A1 B3 C1 A2"
    assert after(3, late).ending == "cap"
    assert solve(3, late) == solve(3, lead + cycle + "A3 C2 A1 B3 C1 A2")
    assert solve(3, late).moves


def test_a_player_whose_only_move_is_barred_by_ko_has_lost():
    solution = solve(3, "B1 B2 C1 C3 A2 A3 B3")
    assert (solution.value, solution.moves) == (-1, {})


def test_on_4x4_only_the_corners_lose_and_only_b2_refutes_a1():
    solver = Solver(load_game("gonnect", 4))
    first, second = (solver.solve(after(4, moves)).moves for moves in ("", "A1"))
    assert {move for move in first if first[move] != 1} == {"A1", "A4", "D1", "D4"}
    assert {first["A1"], *(second[move] for move in second if move != "B2")} == {-1}
    assert second["B2"] == 1


def test_under_swap_the_second_player_takes_the_winning_seat():
    assert set(solve(3, "", swap=True).moves.values()) == {-1}
    second = solve(3, "B2", swap=True)
    assert (second.value, second.moves["swap"], second.moves["A1"]) == (1, 1, -1)
    assert solve(3, "B2 swap", swap=True).value == -1


def test_past_its_time_it_says_unknown():
    solver = Solver(load_game("gonnect", 9), seconds=0.01)
    solution = solver.solve(Board(9, swap=False))
    assert (solution.value, set(solution.moves.values()), solver.limit) == (None, {None}, "time")


def test_one_proven_win_gives_the_value_although_other_moves_are_unknown():
    board = Board.from_stones(9, black=[f"E{row}" for row in range(1, 9)], white=["A1"])
    solution = Solver(board.game, megabytes=0.01).solve(board)
    assert (solution.value, solution.moves["E9"]) == (1, 1)
    assert None in solution.moves.values()


class Oracle(Player):
    """Plays the best move, or the worst."""

    def __init__(self, pick):
        super().__init__("oracle")
        self.pick, self.solver = pick, Solver(THREE)

    def choose(self, board, budget=None):
        moves = self.solver.solve(board).moves
        return self.pick(moves, key=moves.get)


def test_perfect_play_keeps_every_win_and_decides_every_swap():
    score = score_player(Oracle(max), Solver(THREE), Board(3), 150, seed=1)
    assert (score.kept, score.positions, score.wrong_swaps) == (150, 150, [])
    assert score.interval == pytest.approx((0.025 ** (1 / 150), 1), abs=1e-4)


def test_each_slip_is_a_won_position_and_a_move_that_does_not_win():
    score = score_player(Oracle(min), Solver(THREE), Board(3), 60, seed=1)
    assert score.interval[0] < score.share < score.interval[1] < 0.8
    assert len(score.wrong_swaps) == 9
    for moves, played in score.slips:
        solution = solve(3, " ".join(moves), megabytes=0.1)
        assert 1 <= len(moves) <= 8
        assert solution.value == 1 != solution.moves[played]


def test_a_score_is_unknown_rather_than_taken_from_the_easy_positions():
    assert score_player(Oracle(max), Solver(THREE, megabytes=0.003), Board(3), 200, seed=1) is None


def misleading(monkeypatch, seed):
    """A guide whose advice is noise."""
    random = np.random.default_rng(seed)
    noise = StandIn(
        lambda planes: random.normal(size=planes[0].shape), lambda _: random.uniform(-1, 1)
    )
    monkeypatch.setattr("gonnect.evaluation.solver.guided.CpuEvaluators", lambda *_, **__: noise)
    return bot_with()


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_no_advice_changes_a_value_and_draws_are_still_proved(exhaustive, monkeypatch, seed):
    guide = load_player("builtin") if seed is None else misleading(monkeypatch, seed)
    states, values = zip(*exhaustive.values(), strict=True)
    assert GuidedSolver(THREE, guide).values(states) == list(values)


def test_a_guide_finds_the_4x4_results_in_fewer_positions():
    board = after(4, "")
    plain, guided = Solver(board.game), GuidedSolver(board.game, load_player("builtin"))
    assert guided.solve(board) == plain.solve(board)
    assert guided.positions < plain.positions / 2
