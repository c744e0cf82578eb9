"""The openings on which pairs of games are played."""

from collections.abc import Iterator

import numpy as np

from gonnect.games import Board, Game
from gonnect.randomness import Seed


def random_openings(game: Game, seed: Seed) -> Iterator[Board]:
    """Boards after two random moves, distinct up to symmetry while such openings last."""
    random = np.random.default_rng(seed)
    points = np.flatnonzero(game.on_board)
    pairs = np.array(np.meshgrid(points, points)).reshape(2, -1)
    first, second = game.symmetries.astype(int)[:, pairs[:, pairs[0] != pairs[1]]].swapaxes(0, 1)
    distinct = np.unique((first * game.move_count + second).min(0))
    while True:
        for code in random.permutation(distinct):
            board = Board(game.size, game.name, swap=False)
            mapping = game.symmetries[random.integers(len(game.symmetries))]
            for move in divmod(code, game.move_count):
                board.play(game.move_names[mapping[move]])
            yield board
