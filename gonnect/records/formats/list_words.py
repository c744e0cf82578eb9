"""A move list's text as words, remarks and brackets."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from gonnect.errors import BadInput
from gonnect.records.formats.links import ANY_LINK
from gonnect.records.results import sgf_result
from gonnect.records.transcripts.transcript import MAX_BYTES, TOO_LARGE, action

MAX_WORDS = 100_000
MAX_SIGNS = 500_000  # Of punctuation. Each is tried as the start of a move.
MAX_NESTING = 20
TOO_MANY_WORDS = f"the move list has more than {MAX_WORDS:,} words or lines"

COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
FILLERS = ("play", "move", "moves", "result")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # From East Asian keyboards.
_ACTION = r"swap[\s_-]?(?:sides|pieces)|swap|resign|pass"
_RESULT_OR_BRACKET = (
    r"1/2-1/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*+|[()\[\]{}]"
    r"|\b(?:black|white|b|w)\s++(?:wins|won)\b(?:\s++(?![a-z]\d)[\w'.]++)*+"
)
REMARK = re.compile(
    rf"(?=[#/{{hfwpt])(?:(?:#[^\S\n]|//)(.*)|\{{([^{{}}]*)\}}|({ANY_LINK.pattern}))", re.IGNORECASE
)
_CLOSERS = {"(": ")", "[": "]"}


@dataclass(slots=True)
class Word:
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

    def __init__(self, steps: str) -> None:
        self._step, self._move = re.compile(steps), re.compile(f"{_ACTION}|{steps}")
        self._unspaced = re.compile(rf"(?:{self._move.pattern})++(?![^\W_])")
        # The commonest words come first. The look behind tries a run of moves once, at its start.
        common, run = r"[a-z]\d\d?(?= )|\d++(?=\.)", rf"(?<![^\W_]){self._unspaced.pattern}"
        words = rf"(?=[^\s.,])({common}|{_RESULT_OR_BRACKET}|{run}|[^\W_]++)"
        self._word = re.compile(words, re.IGNORECASE)
        self._parts_of_short = lru_cache(4096)(self._parts_of)

    def words_of(self, text: str, line: int = 0) -> list[Word]:
        before, *pieces = self._word.split(narrowed(text))
        words, start = list[Word](), len(before)
        for word, gap in zip(pieces[::2], pieces[1::2], strict=True):
            parts = self._parts_of_short(word) if len(word) < 9 else self._parts_of(word)
            if len(parts) > 1:
                words += (Word(line, part, "", False, is_move) for part, is_move in parts[:-1])
            (last, is_move), end = parts[-1], start + len(word) + len(gap)
            words.append(Word(line, last, text[start:end], False, is_move, gap))
            start = end
        if words:
            words[-1].written += " "
        return words

    def is_moves(self, text: str) -> bool:
        return bool(text) and are_moves(self.words_of(text))

    def _parts_of(self, word: str) -> list[tuple[str, bool]]:
        """Moves may be written with nothing between them. Each comes with whether it is one."""
        word = word.lower()
        parts = self._move.findall(word) if self._unspaced.fullmatch(word) else [word]
        return [(part, part not in COLOURS and bool(self._step.fullmatch(part))) for part in parts]


lexicon_for = cache(Lexicon)


def narrowed(text: str) -> str:
    return text if text.isascii() else text.translate(_NARROW)


def are_moves(words: list[Word]) -> bool:
    words = [word for word in words if not word.is_remark]
    return all(w.is_move or w.is_known for w in words) and any(
        w.is_move or action(w.text) for w in words
    )


def check_length(text: str) -> None:
    if len(text) <= MAX_WORDS:
        return
    if len(text) > MAX_BYTES:
        raise BadInput(TOO_LARGE)
    parts = re.split(r"[^\W\d_]++\d*+|\d++|[()\[\]{}]", text, maxsplit=MAX_WORDS)
    if len(parts) > MAX_WORDS or text.count("\n") > MAX_WORDS:
        raise BadInput(TOO_MANY_WORDS)
    if len(re.sub(r"[^\W_]++|\s++", "", text)) > MAX_SIGNS:
        raise BadInput(f"the move list has more than {MAX_SIGNS:,} signs of punctuation")


def lines_of(text: str, lexicon: Lexicon, first: int) -> list[TextLine]:
    lines: list[tuple[list[str], list[Word]]] = [([], [])]

    def add(plain: str) -> None:
        for count, part in enumerate(plain.split("\n")):
            if count:
                lines.append(([], []))
            lines[-1][0].append(part)
            lines[-1][1].extend(lexicon.words_of(part, first + len(lines) - 1))

    end = 0
    for remark in REMARK.finditer(text):
        add(text[end : remark.start()])
        if said := (remark[1] or remark[2] or remark[3] or "").strip():
            lines[-1][1].append(Word(first + len(lines) - 1, said, f"{said} ", is_remark=True))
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
