"""The games that a run has kept, for others to read. It changes nothing, and needs no torch."""

import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from gonnect.errors import BadInput, NewerFormat
from gonnect.files import home_expanded
from gonnect.files.yaml_files import read_yaml
from gonnect.games import Board, Game, load_game
from gonnect.games.registry import stored_name
from gonnect.players.locate import recall_game
from gonnect.runs import Run

from ..replay.games import Games, each_game
from .shards import read_shard


class StoredGame:
    """A game of self-play. Each array has a row for each of its steps."""

    def __init__(self, game: Game, one: Games) -> None:
        self._game, self._codes = game, one.policies
        self.size: int = game.size
        """Of its board, which a curriculum changes."""
        self.moves: np.ndarray = one.moves
        """int16: indices into `board.game.move_names`."""
        self.values: np.ndarray = one.values
        """float32: the search's value, for the mover. It is 0 in a random or given opening."""
        self.has_policy: np.ndarray = one.has_policy
        """bool: false in an opening, for a forced first step of a turn, and after a fast search."""

    @cached_property
    def policies(self) -> np.ndarray:
        """float32 (steps, moves): the search's targets. A row sums to 1, or to 0 without one."""
        policies = np.zeros((len(self.moves), self._game.move_count), np.float32)
        weights = np.square(self._codes, dtype=np.float32)
        policies[self.has_policy] = weights / weights.sum(1, keepdims=True)
        return policies

    @cached_property
    def board(self) -> Board:
        """The final position."""
        board = Board(self.size, self._game.name, swap=False)
        for move in self.moves:
            board.step(self._game.move_names[move])
        return board

    def __repr__(self) -> str:
        return f"<StoredGame {self._game}: {len(self.moves)} steps>"


class Archive:
    """The run may still be training."""

    def __init__(self, run: str | Path, warn: Callable[[str], None]) -> None:
        if not isinstance(run, str | Path):
            raise BadInput(f"a run is given by its folder, not by a {type(run).__name__}")
        self.path, self._warn = home_expanded(run), warn
        if not Run(self.path).exists:
            raise BadInput(f"there is no run at {self.path}")
        recall_game(self.path, is_named=True)
        config = Run(self.path).config
        self.game_name = load_game(stored_name(read_yaml(config).get("game"), config)).name
        self.files = Run(self.path).shards()
        self.passed_over = 0

    @property
    def has_its_start(self) -> bool:
        return not self.files or int(self.files[0].stem) == 1

    def shards(self, *, newest_first: bool = False) -> Iterator[Games]:
        for path in reversed(self.files) if newest_first else self.files:
            try:
                yield read_shard(path, self.game_name)
            except NewerFormat:
                raise
            except BadInput as error:
                self.passed_over += 1
                self._warn(f"Passed over a shard: {error}.")

    def games(self) -> Iterator[StoredGame]:
        for games in self.shards():
            game = load_game(self.game_name, games.size)
            yield from (StoredGame(game, one) for one in each_game(games))


def read_games(run: str | Path) -> Iterator[StoredGame]:
    """The finished games that a run has kept, oldest first. One shard is in memory at a time."""
    return Archive(run, warnings.warn).games()
