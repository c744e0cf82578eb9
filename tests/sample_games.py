"""Games to run a check on: one for each thing that records and players must allow for."""

import pytest

from gonnect import Board, load_player
from gonnect.games import load_game
from gonnect.games.registry import game_names

USUAL = "twixt", "onyx", "coil", "nex", "double-star", "exo-hex"


def every_game(*usual):
    """All but the `usual` ones are left to `make test-all`."""
    slow = [pytest.mark.slow]
    return [pytest.param(n, marks=[] if n in (usual or USUAL) else slow) for n in game_names()]


def small_board(name, swap=True):
    game = load_game(name)
    return Board(game.small_size or game.sizes[1], name, swap)


def played_out(name, seed):
    """A random game on a small board. Under an odd seed, the second player takes Black early."""
    board, player = small_board(name), load_player("random", seed=seed)
    board.play(player.choose(board))
    if seed % 2 and (offers := {"swap", "pass"} & {*board.legal_steps()}):
        board.play(max(offers))
    while not board.is_over:
        board.play(player.choose(board))
    return board
