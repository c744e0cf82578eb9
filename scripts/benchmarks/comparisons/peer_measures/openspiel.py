"""OpenSpiel as its Python package offers it, with a process on each core.

The package has a C++ search with rollouts, and a Python search for any other evaluator.
"""

import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from gonnect.system.hardware import usable_cores

GAMES = {"gonnect": "go(board_size=9)", "hex": "hex(board_size=11)"}
Job = Callable[[], int]


def steps(game: str, seconds: float) -> float:
    return _on_every_core(_random_game, game, seconds)


def search(game: str, seconds: float) -> float:
    return _on_every_core(_search_without_network, game, seconds)


def rollouts(game: str, seconds: float) -> float:
    return _on_every_core(_rollout_search, game, seconds)


def selfplay(game: str, seconds: float) -> float:
    return _on_every_core(_search_with_network, game, seconds)


def _on_every_core(make_job: Callable[[Any], Job], game: str, seconds: float) -> float:
    others = usable_cores() - 1
    with ProcessPoolExecutor(max(others, 1)) as pool:
        rates = [pool.submit(_rate, make_job, game, seconds) for _ in range(others)]
        return _rate(make_job, game, seconds) + sum(rate.result() for rate in rates)


def _rate(make_job: Callable[[Any], Job], game: str, seconds: float) -> float:
    job = make_job(pyspiel.load_game(GAMES[game]))
    job()
    done, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        done += job()
    return done / (time.perf_counter() - started)


def _played(game: Any, moves: int) -> Any:
    state = game.new_initial_state()
    while state.move_number() < moves and not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    return state


def _random_game(game: Any) -> Job:
    return lambda: _played(game, game.max_game_length()).move_number()


def _rollout_search(game: Any) -> Job:
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 2, 1000, 1000, False, 0, False
    )
    return lambda: bot.mcts_search(game.new_initial_state()).explore_count


class _Evaluator(mcts.Evaluator):
    """Asks once for each position, as OpenSpiel's own AlphaZero does through its cache."""

    def __init__(self, ask: Callable[[Any], tuple[np.ndarray, float]]) -> None:
        self._ask = ask
        self.answers: dict[str, tuple[np.ndarray, float]] = {}

    def evaluate(self, state: Any) -> np.ndarray:
        return np.array([1, -1]) * self._answer(state)[1]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        priors = self._answer(state)[0]
        return [(move, priors[move]) for move in state.legal_actions()]

    def _answer(self, state: Any) -> tuple[np.ndarray, float]:
        if (key := state.history_str()) not in self.answers:
            self.answers[key] = self._ask(state)
        return self.answers[key]


def _search(game: Any, ask: Callable[[Any], tuple[np.ndarray, float]]) -> Job:
    evaluator, state = _Evaluator(ask), _played(game, 40)
    bot = mcts.MCTSBot(
        game, 1.1, 64, evaluator, False, child_selection_fn=mcts.SearchNode.puct_value
    )

    def job() -> int:
        evaluator.answers.clear()
        return bot.mcts_search(state).explore_count

    return job


def _search_without_network(game: Any) -> Job:
    weights = np.exp(2 * np.random.default_rng(0).standard_normal(game.num_distinct_actions()))
    answer = weights / weights.sum(), 0.0
    return _search(game, lambda state: answer)


def _search_with_network(game: Any) -> Job:
    import torch

    from gonnect.models.resnet import ResNet

    torch.set_num_threads(1)
    shape = game.observation_tensor_shape()
    extra_moves = game.num_distinct_actions() - shape[1] * shape[2]
    network = ResNet(shape[0], extra_moves, blocks=6, channels=64).requires_grad_(False)

    def ask(state: Any) -> tuple[np.ndarray, float]:
        prediction = network(torch.tensor(state.observation_tensor()).view(1, *shape))
        return prediction.policy[0].softmax(0).numpy(), float(prediction.value.tanh())

    return _search(game, ask)
