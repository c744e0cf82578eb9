"""SGF as editors and servers write it. sgfmill parses it, once the common slips are mended."""

import re
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from sgfmill import sgf_grammar

from gonnect.errors import BadInput
from gonnect.records.formats.sgf_dialects import transcribe
from gonnect.records.points import squeezed
from gonnect.records.sgf_names import COLOURS, JUDGEMENTS
from gonnect.records.transcripts.transcript import SWAPS, Entry, Transcript, action
from gonnect.records.tree import Node

Coarse: TypeAlias = sgf_grammar.Coarse_game_tree

MAX_DELIMITERS = 500_000  # Each becomes an object, far larger than its one byte.

_NAME = r"[A-Za-z]{1,64}+\s*+\["
_START = re.compile(rf"\(\s*+(?:;\s*+)*+{_NAME}|\(\s*+;[\s;]*+[()]|\A\s*+;\s*+{_NAME}")
_SLIPS = re.compile(
    r"\[(?:[^\\\]]++|\\.)*+\]?"  # A value, which is left alone.
    rf"|(?P<no_node>\((?=\s*+{_NAME}))|(?P<lower_case>\b[a-z]{{1,64}}+(?=\s*+\[))",
    re.DOTALL,
)
# Brackets and semicolons are common in other text, but these properties are not.
_TELLING = ("FF", "GM", "SZ", "PB", "PW", "AB", "AW", "B", "W")
_STRAY = re.compile(rb";\s*+[A-Z]{1,2}\s*+\[|\b(?:A?[BW]|Black|White)\s*+\[[\w: -]{0,12}\]")
_WITH_A_MOVE = ("C", *JUDGEMENTS, "BL", "WL", "OB", "OW", "MN", "KO")


def read_sgf(text: str) -> list[Entry]:
    """The games of a collection. There are none if the text is not SGF."""
    found = _START.search(text)
    if not found:
        return []
    if sum(map(text.count, "(;[")) > MAX_DELIMITERS:
        raise BadInput(f"the SGF has more than {MAX_DELIMITERS:,} brackets and semicolons")
    start = found.start()
    body = text[start:] if text[start] == "(" else f"({text})"
    data = text[:start].encode(errors="replace") + _SLIPS.sub(_mend, body).encode(errors="replace")
    is_plain = re.match(r"\s*+\(\s*+;", text) is not None
    if not (is_plain or re.search(rf"\b(?:{'|'.join(_TELLING)})\s*+\[", _capitals(data))):
        return []
    games = _parse(data)
    return [partial(_transcribe, game) for game in games if is_plain or _is_telling(game)]


def _mend(found: re.Match[str]) -> str:
    return "(;" if found["no_node"] else found[0].upper() if found["lower_case"] else found[0]


def _capitals(data: bytes) -> str:
    """Old files have long names such as `SiZe`, of which the capitals count."""
    return re.sub(rb"[a-z]++", b"", data).decode(errors="replace")


def _is_telling(game: Coarse) -> bool:
    return any(name in _TELLING for node in sgf_grammar.main_sequence_iter(game) for name in node)


def _parse(data: bytes) -> list[Coarse]:
    """sgfmill skips what lies round a game, and calls whatever stops it the end of the data."""
    end = 0
    while True:
        opening = re.compile(rb"\(\s*+;").search(data, end)
        if stray := _STRAY.search(data, end, opening.start() if opening else len(data)):
            raise _damage(data, stray.start(), ", which is outside the game's brackets")
        if not opening:
            break
        tokens, end = sgf_grammar.tokenise(data, end)
        if tokens.count(("D", b"(")) > tokens.count(("D", b")")):
            if rest := data[end:].lstrip():
                raise _damage(data, len(data) - len(rest))
            raise BadInput("the SGF is cut short: a closing bracket is missing")
    try:
        return sgf_grammar.parse_sgf_collection(data)
    except ValueError as error:
        raise BadInput(f"the SGF is damaged: {str(error).rpartition(': ')[2]}") from None


def _damage(data: bytes, place: int, how: str = "") -> BadInput:
    line, sample = (
        1 + data.count(b"\n", 0, place),
        data[place : place + 20].decode(errors="replace"),
    )
    return BadInput(f"the SGF is damaged on line {line}, at {sample!r}{how}")


def _transcribe(game: Coarse) -> Transcript:
    holder = Node()
    waiting = [(holder, game)]
    while waiting:
        last, tree = waiting.pop()
        for properties in tree.sequence:
            nodes = _nodes(properties, is_root=last is holder)
            for parent, child in pairwise([last, *nodes]):
                last = parent.add(child)
        waiting += ((last, child) for child in reversed(tree.children))
    return transcribe(holder.children[0])


def _nodes(raw: dict[str, list[bytes]], *, is_root: bool) -> list[Node]:
    """One for each move: there should be one at most, but semicolons get left out."""
    properties = {n: [sgf_grammar.text_value(v).decode() for v in vs] for n, vs in raw.items()}
    moves = [
        Node(action(move) or move, COLOURS[name])
        for name in raw
        if name in COLOURS
        for move in map(squeezed, properties.pop(name))
    ]
    node = Node(properties=properties)
    if not moves and (named := action(node.text("N"))) in SWAPS:
        moves = [Node(named)]
        node.set("N", None)
    if not moves:
        return [node]
    if not is_root:
        moves[-1].properties = node.properties
        return moves
    moves[-1].properties = {n: node.properties.pop(n) for n in _WITH_A_MOVE if n in node.properties}
    return [node, *moves]
