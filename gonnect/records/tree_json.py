"""A record's whole tree as plain lists and dicts, for a program that shows or edits it.

The nodes are listed flat, since a long game nests more deeply than JSON readers allow.
"""

import re
from typing import Any

from gonnect.errors import BadInput
from gonnect.games import Board
from gonnect.games.registry import game_names
from gonnect.records.reading import parse_record
from gonnect.records.record import Record
from gonnect.records.sgf_names import COLOURS
from gonnect.records.sgf_writer import to_sgf
from gonnect.records.tree import grown


def to_json(record: Record) -> dict[str, Any]:
    """The whole tree, as plain lists and dicts. docs/records.md has the form."""
    start, root = record.board.initial(), record.root.copy()
    root.set_fact("RE", record.result)
    return {
        **{"game": start.game.name, "size": start.size, "swap": start.swap},
        "start": {
            "black": start.stones("black"),
            "white": start.stones("white"),
            **({"grey": start.stones("grey")} if start.game.has_grey else {}),
            **({"order": [*start.setup_order]} if start.setup_order else {}),
            "turn": start.turn,
        },
        "nodes": [
            {"parent": parent, "move": node.move, "colour": node.colour}
            | {"properties": node.properties, "problem": node.problem}
            for parent, node in root.rows()
        ],
    }


def from_json(data: Any) -> Record:
    """The reverse of `to_json`. `start` and each `problem` are worked out again, not read."""
    match data:
        case {"game": str(game), "size": int(size), "swap": bool(swap), "nodes": [_, *_] as nodes}:
            if game not in game_names():  # It must not name a file.
                raise BadInput(f"there is no game {game[:40]!r}")
            root = grown(_row(place, node) for place, node in enumerate(nodes))
            unchecked = Record.of_tree(root, Board(size, game, swap))
            return parse_record(to_sgf(unchecked), game=game)
    raise BadInput("a record's tree needs a `game`, a `size`, `swap` and a list of `nodes`")


def _row(place: int, node: Any) -> tuple[Any, ...]:
    if not isinstance(node, dict):
        raise BadInput(f"node {place} must be an object")
    parent, move, colour = (node.get(key) for key in ("parent", "move", "colour"))
    properties = node.get("properties", {})
    if not (parent is None if place == 0 else type(parent) is int and 0 <= parent < place):
        raise BadInput(f"node {place}: a parent is an earlier node's place, and the root has none")
    if move is not None and not (isinstance(move, str) and colour in tuple(COLOURS.values())):
        raise BadInput(f"node {place}: a move is text, with the colour black or white")
    if not (isinstance(properties, dict) and all(map(_is_property, properties.items()))):
        raise BadInput(f"node {place}: a property has a name in capitals, and a list of texts")
    return parent, move, colour, properties


def _is_property(item: tuple[Any, Any]) -> bool:
    match item:
        case str(name), list([_, *_] as values):
            return bool(re.fullmatch("[A-Z]{1,64}", name)) and all(type(v) is str for v in values)
    return False
