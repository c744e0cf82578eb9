"""Many games, stepped together."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import batch
from gonnect.games.contract import Game
from gonnect.games.registry import DEFAULT_GAME, load_game
from gonnect.randomness import Seed, new_rng
from gonnect.system.threads import Turns, takes_turns


class VectorEnv:
    """A batch of games without swap. A move is an index into `game.move_names`."""

    def __init__(
        self, count: int, size: int | None = None, game: str = DEFAULT_GAME, *, seed: Seed = None
    ) -> None:
        if not isinstance(count, Integral) or count < 1:
            raise BadInput(f"a VectorEnv needs at least one game, and whole ones, not {count!r}")
        self.game: Game = load_game(game, size)
        self._opening: np.ndarray = self.game.new_state()
        self._states: np.ndarray = np.empty((count, self.game.state_length), np.int16)
        self._legal: np.ndarray = np.empty((count, self.game.move_count), bool)
        self._rng: np.ndarray = new_rng(seed)
        self._turns = Turns()
        self.reset()

    def __len__(self) -> int:
        return len(self._states)

    @takes_turns
    def reset(self) -> None:
        """Start every game afresh."""
        self._states[:] = self._opening
        batch.mark_legal(self.game.rules, self._states, self._legal)

    @takes_turns
    def observe(self, features: str = "all") -> np.ndarray:
        """uint8 (games, planes, rows, columns), as each mover sees it; 255 stands for 1."""
        return batch.observations(self.game, self._states, self.game.plane_count(features))

    @takes_turns
    def legal_mask(self) -> np.ndarray:
        """bool (games, moves)."""
        return self._legal.copy()

    @takes_turns
    def random_moves(self) -> np.ndarray:
        """A uniformly random legal move for each game."""
        moves = np.empty(len(self), np.int64)
        batch.pick_legal(self._legal, self._rng, moves)
        return moves

    @takes_turns
    def step(self, moves: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Make one move in each game; a game that ends restarts at once.

        Returns float32 rewards for those who just moved, and which games ended. If any move is
        illegal, none is made.
        """
        checked = self._checked(np.array(moves))  # A copy, which no other thread can change.
        rewards, done = np.empty(len(self), np.float32), np.empty(len(self), bool)
        batch.step_all(
            self.game.rules, self._states, self._opening, checked, rewards, done, self._legal
        )
        return rewards, done

    def _checked(self, moves: np.ndarray) -> np.ndarray:
        if moves.shape != (len(self),) or moves.dtype.kind not in "iu":
            raise BadInput(
                f"step takes {len(self)} integer moves, not {moves.dtype} of shape {moves.shape}"
            )
        if moves.min() < 0 or moves.max() >= self.game.move_count:
            raise IllegalMove(f"moves run from 0 to {self.game.move_count - 1} on this board")
        allowed = self._legal[np.arange(len(self)), moves]
        if not allowed.all():
            index = int(allowed.argmin())
            move = int(moves[index])
            rule = self._why_illegal(self._states[index], move)
            raise IllegalMove(f"{self.game.move_names[move]} is illegal in game {index}: {rule}")
        return np.ascontiguousarray(moves, np.int64)

    def _why_illegal(self, state: np.ndarray, move: int) -> str:
        if move < self.game.point_count and not self.game.on_board.flat[move]:
            return "that place of the grid is off the board"
        return self.game.why_illegal(state, move)
