"""Moves as people type and paste them: numbered or not, with or without colours and a heading."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.formats import list_heading as heading
from gonnect.records.formats.links import ANY_LINK
from gonnect.records.results import sgf_result, winner_in
from gonnect.records.transcript import LOSSES, Entry, Transcript, action
from gonnect.records.tree import Node

MAX_WORDS = 100_000
MAX_NESTING = 20

_COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
_FILLERS = ("play", "move", "moves", "result")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # From East Asian keyboards.
_POINT = re.compile(r"[a-z]\d{1,2}")
_MOVE = r"swap[ _-]?(?:sides|pieces)|swap|resign|pass|[a-z]\d{1,2}(?!\d)"
_UNSPACED = re.compile(rf"(?:{_MOVE})++(?![^\W_])")
_WORD = re.compile(
    r"1/2-1/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*+|[()\[\]{}]"
    r"|\b(?:black|white|b|w) ++(?:wins|won)\b(?: ++(?![a-z]\d)[\w'.]++)*+"
    rf"|{_UNSPACED.pattern}|[^\W_]++"
)
_REMARK = re.compile(rf"(?:#[^\S\n]|//)(.*)|\{{([^{{}}]*+)\}}|((?i:{ANY_LINK.pattern}))")
_TITLE_WORD = re.compile(r"[^\W\d]{3,}|\d+x\d+|size\d+|y")
_CLOSERS = {"(": ")", "[": "]"}


class _Word(NamedTuple):
    line: int
    text: str
    is_remark: bool = False


_TextLine = tuple[str, list[_Word]]
"""A line without its remarks, and its words and remarks in their order."""
_Items = list["_Word | _Items"]
"""What stands in brackets is a list of its own."""


def read_move_list(text: str) -> list[Entry]:
    if sum(map(text.count, "\r\n")) > MAX_WORDS or _has_too_many_words(text):
        raise BadInput(f"the move list has more than {MAX_WORDS:,} words or lines")
    return [partial(_transcribe, re.sub(r"\r\n?", "\n", text))]


def _has_too_many_words(text: str) -> bool:
    parts = re.split(r"\d++|[^\W\d_]++(?!\d)|[(\[{]", text, maxsplit=MAX_WORDS)
    return len(parts) > MAX_WORDS


def _transcribe(text: str) -> Transcript:
    transcript, lines = Transcript(), _lines(text)
    words = list(_without_heading(lines, transcript))
    if not _has_point(words):
        raise BadInput("it is neither SGF nor a list of moves such as `G7 swap F8`")
    items = _nested(words)
    if not _has_point([item for item in items if isinstance(item, _Word)]):
        items = [word for word in words if word.is_remark or word.text not in "()[]"]
    last = _Line(transcript, transcript.root, 0).read(items)
    if (
        last.move in LOSSES
        and not last.colour
        and (winner := winner_in(transcript.root.text("RE")))
    ):
        last.colour = other_colour(winner)  # A player may resign out of turn.
    for _, node in transcript.root.rows():
        for name in node.properties.keys() & {"C", "GC"}:
            node.set(name, "\n".join(node.properties[name]))
    return transcript


def _lines(text: str) -> list[_TextLine]:
    lines: list[tuple[list[str], list[_Word]]] = [([], [])]

    def add(plain: str) -> None:
        for count, part in enumerate(plain.translate(_NARROW).split("\n")):
            if count:
                lines.append(([], []))
            lines[-1][0].append(part)
            lines[-1][1].extend(_words(part, len(lines)))

    end = 0
    for remark in _REMARK.finditer(text):
        add(text[end : remark.start()])
        if said := (remark[1] or remark[2] or remark[3] or "").strip():
            lines[-1][1].append(_Word(len(lines), said, is_remark=True))
        add("\n" * remark[0].count("\n"))
        end = remark.end()
    add(text[end:])
    return [(" ".join(parts), words) for parts, words in lines]


def _words(text: str, line: int) -> list[_Word]:
    words = []
    for word in _WORD.findall(text.lower()):
        words += re.findall(_MOVE, word) if _UNSPACED.fullmatch(word) else [word]
    return [_Word(line, word) for word in words]


def _is_known(word: str) -> bool:
    is_about_moves = word in (*_COLOURS, *_FILLERS, *"()[]") or word.isdecimal()
    return is_about_moves or bool(_POINT.fullmatch(word) or action(word) or sgf_result(word))


def _has_point(words: list[_Word]) -> bool:
    return any(_POINT.fullmatch(word.text) for word in words if not word.is_remark)


def _is_moves(text: str) -> bool:
    words = [word.text for word in _words(text, 0)]
    return all(map(_is_known, words)) and any(_POINT.fullmatch(w) or action(w) for w in words)


def _without_heading(lines: list[_TextLine], transcript: Transcript) -> Iterator[_Word]:
    has_moves, names = False, _name_lines(lines)
    for number, (text, words) in enumerate(lines, 1):
        key, value = heading.field_of(text)
        if number in names or _is_field(key, value, is_above_moves=not has_moves):
            heading.take_field(text, key, value, transcript)
            if _has_point(words) and (_is_moves(value) or key not in heading.FACTS):
                transcript.notice(f"Line {number} is read as a heading, and not as moves.")
        elif heading.DATE.fullmatch(text) or (not has_moves and _is_title(words)):
            heading.take_title(text, transcript)
        elif (ending := heading.with_colours(text, transcript)) != text:
            yield from _words(ending, number)
        else:
            has_moves = has_moves or _has_point(words)
            yield from words
            continue
        yield from (word for word in words if word.is_remark)


def _is_field(key: str, value: str, *, is_above_moves: bool) -> bool:
    if key in _COLOURS:
        return is_above_moves and key in heading.FACTS and not _is_moves(value)
    if key in heading.FACTS or (key in heading.OTHER_KEYS and not _is_moves(value)):
        return True
    return is_above_moves and bool(key) and not _is_known(key) and not _is_moves(value)


def _is_title(words: list[_Word]) -> bool:
    """Not so if it may be a mistyped move."""
    unknown = (word.text for word in words if not word.is_remark and not _is_known(word.text))
    return any(map(_TITLE_WORD.fullmatch, unknown)) and not _has_point(words)


def _name_lines(lines: list[_TextLine]) -> set[int]:
    """`Black: M1` is a move only where the other moves are written in that way too."""
    names: dict[str, int] = {}
    is_heading = False
    for number, (text, words) in enumerate(lines, 1):
        key, value = heading.field_of(text)
        is_moves = _is_moves(value)
        if key in ("black", "white") and key not in names and not (is_moves and " " in value):
            names[key] = number
            is_heading = is_heading or not is_moves or '"' in text
        elif _has_point(words) and _is_moves(text):
            is_heading = is_heading or words[0].text not in _COLOURS
            break
    return set(names.values()) if is_heading else set()


def _nested(words: list[_Word]) -> _Items:
    """A closing bracket that nothing opened, as in `1)`, is punctuation."""
    levels: list[_Items] = [[]]
    opened: list[_Word] = []
    for word in words:
        if word.is_remark or word.text not in "()[]":
            levels[-1].append(word)
        elif word.text in _CLOSERS:
            if len(opened) == MAX_NESTING:
                raise BadInput(f"on line {word.line} brackets nest more than {MAX_NESTING} deep")
            opened.append(word)
            levels.append([])
            levels[-2].append(levels[-1])
        elif opened and word.text == _CLOSERS[opened[-1].text]:
            opened.pop()
            levels.pop()
    if opened:
        raise BadInput(f"the bracket that opens on line {opened[-1].line} is never closed")
    return levels[0]


def _flat(items: _Items) -> list[_Word]:
    return [word for item in items for word in ([item] if isinstance(item, _Word) else _flat(item))]


class _Line:
    """Hangs the moves of the game, or of a side line, one below another."""

    def __init__(self, transcript: Transcript, start: Node, made: int) -> None:
        self._transcript, self._start, self._made = transcript, start, made
        self._before_last = self._last = start
        self._colour: str | None = None
        self._numbering = _Numbering()

    def read(self, items: _Items) -> Node:
        """Returns the last node."""
        for item in items:
            if isinstance(item, _Word):
                self._take(item)
            else:
                self._take_brackets(item)
        if self._colour:
            raise BadInput(f"move {self._made + 1} is cut short: it has only a colour")
        return self._last

    def _take(self, word: _Word) -> None:
        line, text, is_remark = word
        if is_remark:
            self._last.properties.setdefault("C", []).append(text)
        elif text in _COLOURS and self._colour is None:
            self._colour = _COLOURS[text]
        elif text.isdecimal() and len(text) < 6 and self._colour is None:
            if self._numbering.is_unused and int(text) > self._made + 1:
                self._transcript.notice(
                    f"The move numbers begin at {text}, so earlier moves may be missing."
                )
            self._numbering.check(int(text), self._made, line)
        elif _POINT.fullmatch(text) or action(text):
            self._before_last = self._last
            self._last = self._last.add(Node(action(text) or text, self._colour))
            self._colour, self._made = None, self._made + 1
        elif text not in _COLOURS and (result := sgf_result(text)):
            self._transcript.root.set("RE", result)
        elif text in "{}":
            raise BadInput(f"on line {line} a remark's {text} has no partner")
        elif text not in _FILLERS:
            raise BadInput(
                f"move {self._made + 1}, on line {line}: {text[:20]!r} is not a move; "
                "write a point as in G7, or swap, or resign, and a remark in { }"
            )

    def _take_brackets(self, items: _Items) -> None:
        """Moves in brackets replace the one before them, as in chess. Other words are a remark."""
        words = [item for item in items if isinstance(item, _Word)]
        is_known = all(word.is_remark or _is_known(word.text) for word in words)
        if is_known and not _has_point(_flat(items)):
            for word in _flat(items):
                self._take(word)
        elif is_known and self._last is not self._start:
            _Line(self._transcript, self._before_last, self._made - 1).read(items)
            self._transcript.notice(
                "Moves in brackets are kept apart, as a variation on the move before them."
            )
        else:
            self._take(_Word(0, " ".join(word.text for word in _flat(items)), is_remark=True))
            if _has_point(_flat(items)):
                self._transcript.notice(
                    "Points in brackets are kept as a remark, and are not played."
                )


class _Numbering:
    """Numbers count moves or pairs of them. One that jumps betrays a lost or repeated line."""

    def __init__(self) -> None:
        self._last: tuple[int, int] | None = None
        self._counts = {"moves", "lines"}

    @property
    def is_unused(self) -> bool:
        return self._last is None

    def check(self, number: int, moves_made: int, line: int) -> None:
        if self._last and (step := number - self._last[0]):
            fitting = {"moves": moves_made - self._last[1], "lines": 1}
            self._counts = {counted for counted in self._counts if fitting[counted] == step}
            if not self._counts:
                raise BadInput(
                    f"on line {line} the move numbers jump from {self._last[0]} to {number}"
                )
        self._last = number, moves_made
