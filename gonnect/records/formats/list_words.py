"""A move list's text as words, remarks and brackets."""

import re
from itertools import zip_longest
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.records.formats.links import ANY_LINK
from gonnect.records.results import sgf_result
from gonnect.records.transcript import action

MAX_WORDS = 100_000
MAX_NESTING = 20

COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
FILLERS = ("play", "move", "moves", "result")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # From East Asian keyboards.
POINT = re.compile(r"[a-z]\d{1,2}")
_MOVE = r"swap[\s_-]?(?:sides|pieces)|swap|resign|pass|[a-z]\d{1,2}(?!\d)"
_UNSPACED = re.compile(rf"(?:{_MOVE})++(?![^\W_])")
_WORD = re.compile(
    r"1/2-1/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*+|[()\[\]{}]"
    r"|\b(?:black|white|b|w)\s++(?:wins|won)\b(?:\s++(?![a-z]\d)[\w'.]++)*+"
    rf"|{_UNSPACED.pattern}|[^\W_]++",
    re.IGNORECASE,
)
_REMARK = re.compile(rf"(?:#[^\S\n]|//)(.*)|\{{([^{{}}]*+)\}}|((?i:{ANY_LINK.pattern}))")
_CLOSERS = {"(": ")", "[": "]"}


class Word(NamedTuple):
    line: int
    text: str
    """In lower case, unless it is a remark."""
    written: str
    """With its capitals, and the punctuation after it."""
    is_remark: bool = False


TextLine = tuple[str, list[Word]]
"""A line without its remarks, and its words and remarks in their order."""
Items = list["Word | Items"]
"""A pair of brackets, with what stands in them, is a list of its own."""


def check_length(text: str) -> None:
    parts = re.split(r"[^\W\d_]++\d*+|\d++|[()\[\]{}]", text, maxsplit=MAX_WORDS)
    if len(parts) > MAX_WORDS or sum(map(text.count, "\r\n")) > MAX_WORDS:
        raise BadInput(f"the move list has more than {MAX_WORDS:,} words or lines")


def lines_of(text: str) -> list[TextLine]:
    lines: list[tuple[list[str], list[Word]]] = [([], [])]

    def add(plain: str) -> None:
        for count, part in enumerate(plain.split("\n")):
            if count:
                lines.append(([], []))
            lines[-1][0].append(part)
            lines[-1][1].extend(words_of(part, len(lines)))

    end, text = 0, re.sub(r"\r\n?", "\n", text)
    for remark in _REMARK.finditer(text):
        add(text[end : remark.start()])
        if said := (remark[1] or remark[2] or remark[3] or "").strip():
            lines[-1][1].append(Word(len(lines), said, f"{said} ", is_remark=True))
        add("\n" * remark[0].count("\n"))
        end = remark.end()
    add(text[end:])
    return [(" ".join(parts), words) for parts, words in lines]


def words_of(text: str, line: int) -> list[Word]:
    found = list(_WORD.finditer(text.translate(_NARROW)))
    words: list[Word] = []
    for word, following in zip_longest(found, found[1:]):
        written = (
            text[word.start() : following.start()] if following else f"{text[word.start() :]} "
        )
        lowered = word[0].lower()
        first, *rest = re.findall(_MOVE, lowered) if _UNSPACED.fullmatch(lowered) else [lowered]
        words += Word(line, first, written), *(Word(line, move, "") for move in rest)
    return words


def is_known(word: str) -> bool:
    is_about_moves = word in (*COLOURS, *FILLERS, *"()[]") or word.isdecimal()
    return is_about_moves or bool(POINT.fullmatch(word) or action(word) or sgf_result(word))


def has_point(words: list[Word]) -> bool:
    return any(POINT.fullmatch(word.text) for word in words if not word.is_remark)


def is_moves(text: str) -> bool:
    words = [word.text for word in words_of(text, 0)]
    return all(map(is_known, words)) and any(POINT.fullmatch(w) or action(w) for w in words)


def nested(words: list[Word]) -> Items:
    """A closing bracket that nothing opened, as in `1)`, is punctuation."""
    levels: list[Items] = [[]]
    opened: list[Word] = []
    for word in words:
        if word.is_remark or word.text not in "()[]":
            levels[-1].append(word)
        elif word.text in _CLOSERS:
            if len(opened) == MAX_NESTING:
                raise BadInput(f"on line {word.line} brackets nest more than {MAX_NESTING} deep")
            opened.append(word)
            levels.append([word])
            levels[-2].append(levels[-1])
        elif opened and word.text == _CLOSERS[opened[-1].text]:
            opened.pop()
            levels.pop().append(word)
    if opened:
        raise BadInput(f"the bracket that opens on line {opened[-1].line} is never closed")
    return levels[0]


def flat(items: Items) -> list[Word]:
    return [word for item in items for word in ([item] if isinstance(item, Word) else flat(item))]
