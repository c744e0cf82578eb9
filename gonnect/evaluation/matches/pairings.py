"""The openings on which pairs of games are played."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from gonnect.games import Board, Game, contract
from gonnect.games.turns import legal_steps
from gonnect.randomness import Seed


def random_openings(game: Game, seed: Seed) -> Iterator[Board]:
    """Boards after two random turns, distinct up to symmetry while such openings last."""
    random = np.random.default_rng(seed)
    while True:
        for code in random.permutation(_first_two_steps(game)):
            board = Board(game.size, game.name, swap=False)
            mapping = game.symmetries[random.integers(len(game.symmetries))]
            for move in divmod(code, game.move_count):
                board.step(game.move_names[mapping[move]])
            while len(board.moves) < 2 and not board.is_over:
                steps = board.legal_steps()
                board.step(random.choice([step for step in steps if step != "pass"] or steps))
            yield board


@cache
def _first_two_steps(game: Game) -> np.ndarray:
    """One of each set of mirror images, as first * move_count + second."""
    opening, pairs = game.new_state(), []
    for first in _without_pass(game, opening):
        contract.play(game.rules, after := opening.copy(), first)
        pairs += [(first, second) for second in _without_pass(game, after)]
    firsts, seconds = game.symmetries.astype(int)[:, np.transpose(pairs)].swapaxes(0, 1)
    return np.unique((firsts * game.move_count + seconds).min(0))


def _without_pass(game: Game, state: np.ndarray) -> list[int]:
    steps = legal_steps(game, state)
    return [step for step in steps if game.move_names[step] != "pass"] or steps
