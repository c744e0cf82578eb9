"""The turns and flips of a game's grid under which its planes show the same game.

They are found by trial, so that a game need not say how they permute its planes. One that gives
each colour the other's part counts too, as in Hex, since planes are as the mover sees them.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Game, batch, contract, load_game
from gonnect.games.contract import BLACK, EMPTY, GREY, ONGOING, WHITE, value_of
from gonnect.games.registry import size_within
from gonnect.games.turns import legal_steps

_GAMES = 12
_PLANE_TOLERANCE = 2.5  # Of 255, on average. A ladder may be read otherwise in a mirror.
_EXCHANGED = np.array([EMPTY, WHITE, BLACK, GREY], np.int8)

Move = Callable[[np.ndarray], np.ndarray]
"""Acts on the last two axes."""


class Motion(NamedTuple):
    move: Move
    planes: np.ndarray
    """For each plane of the moved position, the plane that it is moved from."""


@cache
def motions_of(name: str, plane_count: int) -> list[Motion]:
    """The identity is first. They are a whole group, or they would not make orbits."""
    trial = _Trial(load_game(name, size_within(name, 64)), plane_count)
    keeping, exchanging = [], []
    for move in _grid_moves():
        if np.array_equal(move(trial.game.on_board), trial.game.on_board):
            if trial.is_symmetry(move):
                keeping.append(trial.motion(move, BLACK))
            else:
                exchanging.append(trial.motion(move, WHITE))
    kept, exchanged = ([motion for motion in found if motion] for found in (keeping, exchanging))
    if len(kept) < len(keeping):
        return kept[:1]
    return kept + exchanged if len(exchanged) == len(kept) else kept


def _grid_moves() -> Iterator[Move]:
    for turns, is_flipped in product(range(4), (False, True)):

        def move(array: np.ndarray, turns: int = turns, flips: bool = is_flipped) -> np.ndarray:
            return np.rot90(array.swapaxes(-1, -2) if flips else array, turns, (-2, -1))

        yield move


class _Trial:
    """Random games, to play again on a moved board."""

    def __init__(self, game: Game, plane_count: int) -> None:
        self.game, self._plane_count, random = game, plane_count, np.random.default_rng(0)
        self._games: list[list[int]] = [[] for _ in range(_GAMES)]
        for moves in self._games:
            state = game.new_state()
            while legal := legal_steps(game, state):
                moves.append(legal[random.integers(len(legal))])
                contract.play(game.rules, state, moves[-1])
        self._plain = self._replay(np.arange(game.move_count), BLACK)

    def is_symmetry(self, move: Move) -> bool:
        game = self.game
        exists = np.append(game.on_board, [True] * len(game.extra_moves)).astype(bool)
        return bool((game.symmetries == self._mapping(move))[:, exists].all(1).any())

    def motion(self, move: Move, opener: int) -> Motion | None:
        """None if the games go otherwise, or if their planes do not match."""
        moved = self._replay(self._mapping(move), opener)
        if not (moved and self._plain and moved[1] == self._plain[1]):
            return None
        errors = np.abs(moved[0][:, :, None] - move(self._plain[0])[:, None]).mean((0, 3, 4))
        planes = (errors - 1e-6 * np.eye(self._plane_count)).argmin(1)  # In a tie, a plane stays.
        is_match = errors.min(1).max() <= _PLANE_TOLERANCE and len(set(planes)) == len(planes)
        return Motion(move, planes) if is_match else None

    def _mapping(self, move: Move) -> np.ndarray:
        """Where it sends each move."""
        game = self.game
        sources = move(np.arange(game.point_count).reshape(game.shape))
        return np.append(sources.ravel().argsort(), range(game.point_count, game.move_count))

    def _replay(self, mapping: np.ndarray, opener: int) -> tuple[np.ndarray, list[float]] | None:
        """The planes of one position of each game, and the opener's results."""
        game, seen, results, mapping = self.game, [], [], mapping.astype(int)
        stones = np.empty_like(game.opening_stones)
        stones[mapping[: len(stones)]] = game.opening_stones
        try:
            opening = game.new_state(stones if opener == BLACK else _EXCHANGED[stones], opener)
        except BadInput:
            return None
        for number, moves in enumerate(self._games):
            state = opening.copy()
            for ply, move in enumerate(moves):
                if ply == len(moves) * (number + 1) // (_GAMES + 1):
                    seen.append(state.copy())
                if not batch.try_move(game.rules, state, mapping[move], game.move_count):
                    return None
            if (result := contract.result(game.rules, state)) == ONGOING:
                return None
            results.append(value_of(result, opener))
        planes = batch.observations(game, np.array(seen), self._plane_count)
        return planes.astype(np.float32), results
