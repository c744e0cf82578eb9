"""Who plays a match, and on which board."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from gonnect.errors import BadInput
from gonnect.games import Board, Game, load_game
from gonnect.games.registry import DEFAULT_GAME, name_of
from gonnect.players import Budget, Player


class Chooser(Protocol):
    def choose(self, board: Board, /) -> str: ...


class Guest(Player):
    """A user's own object. It may keep state, so it gets one game at a time, and its own board."""

    batched = False

    def __init__(self, chooser: Chooser) -> None:
        if isinstance(chooser, type) or not callable(getattr(chooser, "choose", None)):
            raise BadInput(
                "a player is a name such as rave@100, or an object with choose(board), "
                f"not {repr(chooser)[:40]}"
            )
        name = getattr(chooser, "name", None)
        super().__init__(name if isinstance(name, str) else type(chooser).__name__)
        self._chooser = chooser

    @property
    def identity(self) -> str:
        return f"object:{self.name}"

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        return self._chooser.choose(board.copy())


def game_name_for(players: Iterable[Player | None], name: str | None) -> str | None:
    """That which is named, else the first bot's."""
    games = (player.file.info.own_game() for player in players if player and player.file)
    return name_of(name) if name else next(games, None)


def game_for(players: Sequence[Player | None], name: str | None, size: int | None) -> Game:
    """By default on the usual board of the game's first bot."""
    name = game_name_for(players, name) or DEFAULT_GAME
    usual = (p.usual_size for p in players if p and p.file and p.file.info.game == name)
    return load_game(name, next(usual, None) if size is None else size)
