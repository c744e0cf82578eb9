"""Reading what the page sends. Any program can send it, so nothing in it is taken on trust."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field

from gonnect.errors import BadInput, IllegalMove
from gonnect.files.validation import validated
from gonnect.games import Board, Game

Kind = TypeVar("Kind")

_VALUES: Any = list[Annotated[float, Field(ge=-1, le=1)] | None]


class Message:
    """A JSON object, whose fields are checked as they are read."""

    def __init__(self, fields: object) -> None:
        self._fields: dict[str, Any] = validated(dict, fields, "the request's JSON", strict=True)

    @classmethod
    def parse(cls, body: bytes) -> "Message":
        try:
            fields = json.loads(body)
        except (ValueError, RecursionError):
            raise BadInput("the request is not JSON, or is nested too deeply") from None
        return cls(fields)

    def __contains__(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def get(self, name: str, kind: type[Kind], default: Kind | None = None) -> Kind:
        """A field, which is required unless it has a default."""
        return validated(kind, self._fields[name] if name in self else default, name, strict=True)

    def texts(self, name: str) -> list[str]:
        return self.get(name, list[str], [])

    def part(self, name: str) -> "Message":
        return Message(self.get(name, dict))


def check_game(game: Message, served: Game) -> None:
    if game.get("game", str, served.name) != served.name:
        raise BadInput(f"this request is only for {served.name}")


def read_board(message: Message, served: Game) -> Board:
    """The position at the end of a message's `game`."""
    game = message.part("game")
    check_game(game, served)
    size = game.get("size", int, served.size)
    if "setup" in game:
        setup = game.part("setup")
        black, white, grey, order = map(setup.texts, ("black", "white", "grey", "order"))
        turn = setup.get("turn", str, "black")
        board = Board.from_stones(size, black, white, turn, served.name, grey, order)
    else:
        board = Board(size, served.name)
    board.swap = game.get("swap", bool, False)
    for number, move in enumerate(game.texts("moves"), 1):
        try:
            board.play(move)
        except IllegalMove as error:
            raise BadInput(f"move {number}: {error}") from None
    for pick in game.texts("picks"):
        board.step(pick)
        if not board.is_mid_turn:
            raise BadInput("'picks' must begin a turn and not finish it")
    return board


def whole_number(options: Mapping[str, str], name: str) -> int | None:
    """One of the options in a request's address, if it is given."""
    return validated(int | None, options.get(name) or None, name)


def read_values(message: Message, count: int) -> list[float | None]:
    """The `values` of `count` positions, with None for those that are not known."""
    values: list[float | None] = message.get("values", _VALUES, [None] * count)
    if len(values) != count:
        raise BadInput(f"'values' must hold {count} items, each null or a number from -1 to 1")
    return values
