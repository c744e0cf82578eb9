"""Hex, Y and Havannah beside OpenSpiel's. GONNECT_REFEREED_GAMES=10000 makes it thorough."""

import os
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage

from gonnect.games import contract, load_game
from gonnect.games.contract import BLACK, EMPTY, ONGOING

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")

GAMES = int(os.environ.get("GONNECT_REFEREED_GAMES", 300))
SIZES = {"hex": (3, 4, 7, 11, 19), "y": (3, 4, 9, 13, 19), "havannah": (3, 4, 5, 8, 10)}
TOUCHING = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]])  # In Havannah's grid.


def refereed_game(game, random, preferred=None):
    """The final state of a random game, on whose every position the two agree."""
    ours, moves = game.new_state(), np.empty(game.move_count, np.int16)
    theirs = pyspiel.load_game(game.name, {"board_size": game.size}).new_initial_state()
    while True:
        legal = np.sort(moves[: contract.legal(game.rules, ours, moves)])
        assert legal.tolist() == theirs.legal_actions(), theirs
        if theirs.is_terminal():
            break
        assert contract.mover(game.rules, ours) == BLACK + theirs.current_player()
        if preferred is not None and preferred[legal].any():
            legal = legal[preferred[legal]]
        move = int(legal[random.integers(len(legal))])
        assert game.move_names[move] == theirs.action_to_string(move).upper()
        contract.play(game.rules, ours, move)
        theirs.apply_action(move)
    outcome = contract.result(game.rules, ours)
    assert outcome != ONGOING and contract.value_of(outcome, BLACK) == theirs.returns()[0]
    return ours


@pytest.mark.parametrize("name", SIZES)
def test_moves_names_and_results_agree(name):
    random, endings = np.random.default_rng(0), set()
    for size in random.choice(SIZES[name], GAMES, p=[0.3, 0.3, 0.25, 0.12, 0.03]):
        game = load_game(name, size)
        endings.add(game.endings[contract.ending(game.rules, refereed_game(game, random))])
    assert endings >= set(game.endings) - {"full-board"}


def test_rings_of_every_shape_agree():
    """The games keep off the rim, so that nearly all end in a ring."""
    random, shapes = np.random.default_rng(1), Counter()
    for size in random.choice((5, 6, 8), GAMES):
        game = load_game("havannah", size)
        state = refereed_game(game, random, ndimage.binary_erosion(game.on_board, TOUCHING).ravel())
        if game.endings[contract.ending(game.rules, state)] == "ring":
            stones, chain = np.zeros(game.point_count, np.int8), np.zeros(game.point_count, bool)
            contract.survey(game.rules, state, stones, chain)
            inside = ndimage.binary_fill_holes(chain.reshape(game.shape), TOUCHING).ravel() & ~chain
            held = {"empty" if stone == EMPTY else "stone" for stone in stones[inside]}
            shapes[" and ".join(sorted(held)) or "solid", min(inside.sum(), 2)] += 1
    assert set(shapes) >= {
        *(("solid", 0), ("empty", 1), ("stone", 1)),
        *(("empty", 2), ("stone", 2), ("empty and stone", 2)),
    }
