"""The kinds of argument that GTP commands take."""

import re

from gonnect.errors import BadInput

COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}


def colour(word: str) -> str:
    if word.lower() not in COLOURS:
        raise BadInput(f"syntax error: {word[:20]!r} is not a colour")
    return COLOURS[word.lower()]


def whole_number(word: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", word):
        raise BadInput(f"syntax error: {word[:20]!r} is not a whole number")
    return int(word)


def number(word: str) -> float:
    """The protocol has whole seconds, but clients send fractions, and times already overrun."""
    if not re.fullmatch(r"[-+]?([0-9]{1,10}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", word):
        raise BadInput(f"syntax error: {word[:20]!r} is not a number")
    return float(word)
