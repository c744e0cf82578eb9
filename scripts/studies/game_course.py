"""How a finished game of Gonnect went, read from the planes of its positions."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from go_shapes import neighbours

from gonnect import Board
from gonnect.games import batch, contract


@dataclass(frozen=True)
class Course:
    kind: str
    """`race`: connected, and there was always a side with an open way across.
    `capture`: both sides were shut out, until a capture opened a way.
    `eyes`: both were shut out, and the loser then filled an eye and so put its own group in atari.
    Else the game's ending, `no-move` or `cap`.
    """
    length: int
    captures: int
    has_ko: bool
    longest_ladder: int
    """The most turns in a row in which one side ran from atari to two liberties."""


def course_of(board: Board) -> Course:
    game = board.game
    moves, plane = [game.parse_move(move) for move in board.moves], _planes(board)
    plies = np.arange(len(moves))
    beside = np.zeros((len(moves), game.point_count), bool)
    for ply, move in enumerate(board.moves):
        beside[ply, [game.parse_point(point) for point in neighbours(game.size)[move]]] = True
    own, stones = plane["own"][:-1], (plane["own"] | plane["opponent"]).sum(1)
    captures = np.diff(stones) < 1
    from_atari = (beside & own & plane["liberties_1"][:-1]).any(1)
    runs = from_atari & plane["liberties_2"][plies + 1, moves] & ~captures
    in_eye = (own | ~beside).all(1) & plane["liberties_1"][plies + 1, moves]
    shut = np.logical_or.accumulate(~(plane["own_race"] | plane["opponent_race"]).any(1))[:-1]
    by_loser = plies % 2 == len(moves) % 2
    kind = "eyes" if (shut & in_eye & by_loser).any() else "capture" if shut.any() else "race"
    ladders = [len([*steps]) for side in (0, 1) for ran, steps in groupby(runs[side::2]) if ran]
    return Course(
        kind if board.ending == "connection" else str(board.ending),
        len(moves),
        int(captures.sum()),
        bool(plane["ko"].any()),
        max(ladders, default=0),
    )


def _planes(board: Board) -> dict[str, np.ndarray]:
    """By name, bool (positions, points), from the empty board to the end."""
    game = board.game
    states = np.tile(game.new_state(), (len(board.moves) + 1, 1))
    for ply, move in enumerate(board.moves):
        states[ply + 1] = states[ply]
        contract.play(game.rules, states[ply + 1], game.parse_move(move))
    planes = batch.observations(game, states, len(game.planes)) > 0
    return {name: planes[:, n].reshape(len(states), -1) for n, name in enumerate(game.planes)}
