"""A move list's text as words, remarks and brackets."""

import re
from itertools import zip_longest
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.records.formats.links import ANY_LINK
from gonnect.records.points import POINT
from gonnect.records.results import sgf_result
from gonnect.records.transcripts.transcript import action

MAX_WORDS = 100_000
MAX_SIGNS = 500_000  # Of punctuation. Each is tried as the start of a move.
MAX_NESTING = 20

COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
FILLERS = ("play", "move", "moves", "result")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # From East Asian keyboards.
_ACTION = r"swap[\s_-]?(?:sides|pieces)|swap|resign|pass"
_RESULT_OR_BRACKET = (
    r"1/2-1/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*+|[()\[\]{}]"
    r"|\b(?:black|white|b|w)\s++(?:wins|won)\b(?:\s++(?![a-z]\d)[\w'.]++)*+"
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
    is_move: bool = False
    """Whether it is a point, or an extra move of the game's own."""
    gap: str = ""
    """The punctuation and the spaces after it."""

    @property
    def is_known(self) -> bool:
        """Whether it belongs among moves."""
        is_about_moves = self.text in (*COLOURS, *FILLERS, *"()[]") or self.text.isdecimal()
        return is_about_moves or bool(self.is_move or action(self.text) or sgf_result(self.text))


TextLine = tuple[str, list[Word]]
"""A line without its remarks, and its words and remarks in their order."""
Items = list["Word | Items"]
"""A pair of brackets, with what stands in them, is a list of its own."""


class Lexicon:
    """Finds the words of a game whose steps have a given pattern."""

    def __init__(self, steps: str = POINT) -> None:
        self._step, self._move = re.compile(steps), re.compile(f"{_ACTION}|{steps}")
        self._unspaced = re.compile(rf"(?:{self._move.pattern})++(?![^\W_])")
        # The look ahead passes spaces quickly. That behind tries a run of moves once, at its start.
        words = rf"(?=\S)(?:{_RESULT_OR_BRACKET}|(?<![^\W_]){self._unspaced.pattern}|[^\W_]++)"
        self._word = re.compile(words, re.IGNORECASE)

    def words_of(self, text: str, line: int = 0) -> list[Word]:
        narrow, words = text.translate(_NARROW), list[Word]()
        found = list(self._word.finditer(narrow))
        for word, following in zip_longest(found, found[1:]):
            end, lowered = following.start() if following else len(text), word[0].lower()
            written = text[word.start() : end] + ("" if following else " ")
            parts = self._move.findall(lowered) if self._unspaced.fullmatch(lowered) else [lowered]
            for part in parts:
                is_move = part not in COLOURS and bool(self._step.fullmatch(part))
                words.append(Word(line, part, written, is_move=is_move))
                written = ""
            words[-1] = words[-1]._replace(gap=narrow[word.end() : end])
        return words

    def is_moves(self, text: str) -> bool:
        words = self.words_of(text)
        return all(w.is_known for w in words) and any(w.is_move or action(w.text) for w in words)


def check_length(text: str) -> None:
    parts = re.split(r"[^\W\d_]++\d*+|\d++|[()\[\]{}]", text, maxsplit=MAX_WORDS)
    if len(parts) > MAX_WORDS or sum(map(text.count, "\r\n")) > MAX_WORDS:
        raise BadInput(f"the move list has more than {MAX_WORDS:,} words or lines")
    if len(re.sub(r"[^\W_]++|\s++", "", text)) > MAX_SIGNS:
        raise BadInput(f"the move list has more than {MAX_SIGNS:,} signs of punctuation")


def lines_of(text: str, lexicon: Lexicon) -> list[TextLine]:
    lines: list[tuple[list[str], list[Word]]] = [([], [])]

    def add(plain: str) -> None:
        for count, part in enumerate(plain.split("\n")):
            if count:
                lines.append(([], []))
            lines[-1][0].append(part)
            lines[-1][1].extend(lexicon.words_of(part, len(lines)))

    end, text = 0, re.sub(r"\r\n?", "\n", text)
    for remark in _REMARK.finditer(text):
        add(text[end : remark.start()])
        if said := (remark[1] or remark[2] or remark[3] or "").strip():
            lines[-1][1].append(Word(len(lines), said, f"{said} ", is_remark=True))
        add("\n" * remark[0].count("\n"))
        end = remark.end()
    add(text[end:])
    return [(" ".join(parts), words) for parts, words in lines]


def has_move(words: list[Word]) -> bool:
    return any(word.is_move for word in words)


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
