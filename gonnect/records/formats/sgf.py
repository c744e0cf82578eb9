"""SGF as editors and servers write it. sgfmill parses it, once the common slips are mended."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

from sgfmill import sgf_grammar

from gonnect.errors import BadInput
from gonnect.records.formats.sgf_dialects import transcribe
from gonnect.records.points import squeezed
from gonnect.records.sgf_names import COLOURS, JUDGEMENTS
from gonnect.records.transcripts.transcript import (
    MAX_BYTES,
    SWAPS,
    TOO_LARGE,
    Entry,
    Transcript,
    action,
    damaged,
)
from gonnect.records.tree import Node

MAX_DELIMITERS = 500_000  # Of one game. Each becomes an object, far larger than its one byte.
WITH_A_MOVE = ("C", *JUDGEMENTS, "BL", "WL", "OB", "OW", "MN", "KO")
CUT_SHORT = "the SGF is cut short: a closing bracket is missing"

_NAME, _VALUE = r"[A-Za-z]{1,64}\s{0,9}", r"\[[^\\\]]{0,500}\]\s{0,9}"
_ROOT = rf"\s{{0,9}};?\s{{0,9}}(?:{_NAME}{_VALUE}){{0,40}}?(?:FF|GM|SZ){_VALUE}"
OPENING = re.compile(rf"\(\s*(?:;|{_NAME}\[)")
ROOT, ROOT_ON_A_LINE = re.compile(_ROOT), re.compile(rf"\n\({_ROOT}")
STRAY = re.compile(r";\s*[A-Z]{1,2}\s*\[|\b(?:A?[BW]|Black|White)\s*\[[\w: -]{0,12}\]")
HEADER = re.compile(r"\b(?:FF|GM|SZ)\[")
# Brackets and semicolons are common in other text, but these properties are not.
TELLING = re.compile(r"\b(?:FF|GM|SZ|PB|PW|AB|AW|B|W|SiZe|GaMe|Black|White)\s*\[", re.IGNORECASE)

_BRACKET = re.compile(r"(?:[^\[()]++|\[(?:[^\\\]]++|\\.)*+\]?)*+([()])?", re.DOTALL)
_NO_NODE, _LOWER_CASE = re.compile(r"\(\s*+[A-Za-z]"), re.compile(r"\[(?<=[a-z\s]\[)")
_SLIPS = re.compile(
    r"\[(?:[^\\\]]++|\\.)*+\]?"  # A value, which is left alone.
    rf"|(?P<no_node>\((?=\s*+{_NAME}\[))|(?P<lower_case>\b[a-z]{{1,64}}+(?=\s*+\[))",
    re.DOTALL,
)


def read_sgf(text: str) -> Iterator[Entry]:
    """The games of a collection. There are none if the text is not SGF."""
    if re.match(rf"\s*+;\s*+{_NAME}\[", text):
        text = f"({text})"
    is_plain, line, counted = re.match(r"\s*+\(\s*+;", text), 1, 0
    for start, end, damage in _spans(text) if is_plain or TELLING.search(text) else ():
        line, counted = line + text.count("\n", counted, start), start
        if damage == CUT_SHORT:
            entry = damaged(CUT_SHORT)
        elif damage:
            entry = damaged(_damage(text[start : start + 20], line) + damage)
        else:
            entry = Entry(partial(_transcribe, text[start:end], line))
        if is_plain or TELLING.search(text, start, end):
            yield entry


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Each game's start and end, and what is wrong with it. Other text may lie between games."""
    opening, limit, outside = OPENING.search(text), 0, ", which is outside the game's brackets"
    if opening and (stray := STRAY.search(text, 0, opening.start())):
        yield stray.start(), opening.start(), outside
    while opening:
        if limit <= opening.start():  # A game that is cut within a value ends at such a line.
            limit = (
                root.start()
                if (root := ROOT_ON_A_LINE.search(text, opening.start()))
                else len(text)
            )
        start, (end, is_closed) = opening.start(), _end_of_game(text, opening.start(), limit)
        opening = OPENING.search(text, end)
        rest = opening.start() if opening else len(text)
        stray = STRAY.search(text, end, rest)
        if not stray or HEADER.search(text, end, rest):  # Else it is a part of this game.
            yield start, end, "" if is_closed else CUT_SHORT
        if stray:
            yield stray.start(), rest, outside


def _end_of_game(text: str, end: int, limit: int) -> tuple[int, bool]:
    """And whether it is closed, which it is not if another game's root comes first."""
    depth = 0
    while (found := _BRACKET.match(text, end, limit)) and found[1]:
        end = found.end()
        if found[1] == "(" and depth and ROOT.match(text, end):
            return end - 1, False
        if not (depth := depth + (1 if found[1] == "(" else -1)):
            return end, True
    return limit, False


def _damage(sample: str, line: int) -> str:
    return f"the SGF is damaged on line {line}, at {sample!r}"


def _mend(found: re.Match[str]) -> str:
    return "(;" if found["no_node"] else found[0].upper() if found["lower_case"] else found[0]


def _parse(text: str, line: int) -> sgf_grammar.Coarse_game_tree:
    if len(text) > MAX_BYTES:
        raise BadInput(TOO_LARGE)
    if sum(map(text.count, "(;[")) > MAX_DELIMITERS:
        raise BadInput(f"the SGF has more than {MAX_DELIMITERS:,} brackets and semicolons")
    text = text if re.match(r"\(\s*+;", text) else f"(;{text[1:]}"
    may_slip = _NO_NODE.search(text) or _LOWER_CASE.search(text)
    data = (_SLIPS.sub(_mend, text) if may_slip else text).encode(errors="replace")
    try:
        return sgf_grammar.parse_sgf_game(data)
    except ValueError as error:  # sgfmill calls whatever stops it the end of the data.
        if not (rest := data[sgf_grammar.tokenise(data)[1] :].lstrip()):
            raise BadInput(f"the SGF is damaged: {error}") from None
        line += data.count(b"\n", 0, len(data) - len(rest))
        raise BadInput(_damage(rest[:20].decode(errors="replace"), line)) from None


def _transcribe(text: str, line: int) -> Transcript:
    holder = Node()
    waiting = [(holder, _parse(text, line))]
    while waiting:
        last, tree = waiting.pop()
        for properties in tree.sequence:
            if last is not holder and len(properties) == 1:  # Most nodes are a move alone.
                ((name, values),) = properties.items()
                if name in COLOURS and len(values) == 1 and len(values[0]) < 20:
                    last = last.add(Node(_move(values[0]), COLOURS[name]))
                    continue
            for parent, child in pairwise([last, *_nodes(properties, is_root=last is holder)]):
                last = parent.add(child)
        waiting += ((last, child) for child in reversed(tree.children))
    return transcribe(holder.children[0])


@lru_cache(4096)
def _move(value: bytes) -> str:
    move = squeezed(sgf_grammar.text_value(value).decode())
    return action(move) or move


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
    moves[-1].properties = {n: node.properties.pop(n) for n in WITH_A_MOVE if n in node.properties}
    return [node, *moves]
