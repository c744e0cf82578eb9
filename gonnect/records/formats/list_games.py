"""Where the games of a text of move lists begin and end.

A result ends a game. So does a new heading, and a move number that goes back to 1. Where lines or
paragraphs have none of these between them, the rules tell whether they are one game or several.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.games import Board, load_game
from gonnect.records.formats.list_heading import FACTS, SIDES, board_named, field_of
from gonnect.records.formats.list_words import MAX_WORDS, REMARK, TOO_MANY_WORDS, narrowed
from gonnect.records.formats.move_list import Source, game_of, transcribe_list
from gonnect.records.transcripts.guessing import best_reading
from gonnect.records.transcripts.transcript import Entry, Given

# The start of a move of any game, which may follow another with no space.
_MOVE = r"(?:(?<![a-z\d])|(?<=[a-z]\d)|(?<=[a-z]\d\d))[a-z](?:[a-z]\d)?\d|\*\d\d"
_COLOUR = r"(?:play\W+)?(?:[bw]|black|white|grey)\b"
MOVE = re.compile(_MOVE, re.IGNORECASE)
ENDING = re.compile(
    r"(?=[01bwrftld½][^\d ]|\*)"  # This only saves time.
    r"(?:1/2-1/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*|(?<![|a-z])draw\b|\*[ \t]*$"
    r"|(?<![a-z])(?:resign(?:s|ed)?|forfeit(?:s|ed)?|timeout|lost)\b"
    r"|\b(?:wins|won)\b(?: (?![a-z]{1,2}\d)[a-z'.]+){0,9})",
    re.IGNORECASE,
)
BRACKETS = re.compile(r"\(([^()]{0,2000})\)|\[([^\[\]\"']{0,2000})\]")
MOVES_FIRST = re.compile(
    rf"^\W{{0,9}}(?:\d+\W{{1,9}})?(?:{_COLOUR}\W{{1,9}})?(?:{_MOVE}|swap|pass|resign)",
    re.IGNORECASE,
)
NUMBERED = re.compile(r"^\W{0,9}(\d+)\b(?![-/]\d)(\s?\.\.)?")
COLOURED = re.compile(rf"^\W{{0,9}}{_COLOUR}(?!\+)", re.IGNORECASE)
RESULTS = "result", "winner"
STARTERS = (*SIDES, "game", "size", "event", "round")
MOST_STEPS = 2000  # No game is as long.
MOST_TRIED = 20  # Lines, for one that is a finished game.
AS_ONE_GAME = "Lines of moves with no result between them are read as one game."
REMEDY = "each is a game of its own, end each with its result, or with `*`"


class _Row(NamedTuple):
    """A line that has moves, or as much of it as belongs to one game."""

    end: int
    text: str
    is_apart: bool
    """Whether an empty line stands before it."""


@dataclass
class _Block:
    """Text in which nothing says that a game ends."""

    start: int
    end: int = 0
    heading: list[str] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    rows: list[_Row] = field(default_factory=list)
    is_ended: bool = False

    def is_left_by_heading(self, key: str, line: str, *, is_apart: bool) -> bool:
        if key in RESULTS:
            return key in self.keys
        is_free = self.is_ended or (is_apart and bool(self.heading) and not MOVES_FIRST.match(line))
        return key in STARTERS or (is_free and not ENDING.search(line))

    def is_left_by_row(self, text: str) -> bool:
        number, first = NUMBERED.match(text), self.rows[0].text
        is_under_way = len(self.rows) > 1 or len(MOVE.findall(first[:200])) > 1
        starts_again = number is not None and number.groups() == ("1", None) and is_under_way
        return self.is_ended or starts_again or bool(ENDING.match(text.lstrip(' ([\t"')))


def read_lists(text: str, given: Given) -> Iterator[Entry]:
    """A game whose heading names no board has that of the game before it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if given.per_line:  # There `#` begins a remark even with no space after it.
        text = re.sub(r"(?m)^[ \t]*+#(?=[^\s\d])", "# ", text)
    game = size = None
    line, counted = 1, 0
    for block in _blocks(_masked(text)):
        named, sized = board_named(block.heading)
        game, size = named or game, sized or (size if named in (None, game) else None)
        line, counted = line + text.count("\n", counted, block.start), block.start
        whole = Source(text[block.start : block.end], line, game, size)
        yield from _games_in(block, whole, given, is_only=len(whole.text) == len(text))


def _masked(text: str) -> str:
    """With spaces for the remarks, and for results that are only mentioned in brackets."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    def without_results(found: re.Match[str]) -> str:
        return found[0] if ENDING.fullmatch(found[0][1:-1].strip()) else ENDING.sub(blank, found[0])

    return BRACKETS.sub(without_results, REMARK.sub(blank, narrowed(text)))


def _blocks(text: str) -> Iterator[_Block]:
    block, following, end = _Block(0), None, 0
    for found in re.finditer(r"\S.*", text):
        line, is_apart = found[0], text.count("\n", end, found.start()) > 1
        key, value = field_of(line)
        is_name = key in SIDES and not block.rows and key not in block.keys
        is_field = key and (is_name or key in FACTS.keys() - SIDES or not MOVES_FIRST.match(value))
        if not is_field and MOVE.search(line):
            for start, stop, is_ended in _parts(line):
                part = line[start:stop]
                if block.rows and (following or block.is_left_by_row(part)):
                    after = following or _Block(found.start() + start if start else end)
                    block.end = after.start
                    yield block
                    block, following = after, None
                block.rows.append(_Row(found.start() + stop, part, is_apart))
                block.is_ended = is_ended
        else:
            key = key if is_field else ""
            if block.rows and block.is_left_by_heading(key, line, is_apart=is_apart):
                following = following or _Block(end)
            if headed := following or (None if block.rows else block):
                headed.heading.append(line)
                headed.keys.add(key)
            elif key in RESULTS or (not key and ENDING.search(line)):
                block.is_ended = True
        end = found.end()
        if len(block.rows) + len((following or block).heading) > MAX_WORDS:
            raise BadInput(TOO_MANY_WORDS)
    if following and any(following.keys & block.keys):  # Only the last game's heading is left.
        block.end = following.start
        yield block
        block = following
    block.end = len(text)
    yield block


def _parts(line: str) -> Iterator[tuple[int, int, bool]]:
    """Where each game of a line starts and stops, and whether a result follows its moves."""
    start, move = 0, MOVE.search(line)
    while move and (ending := ENDING.search(line, move.start())):
        if not (move := MOVE.search(line, ending.end())):
            break
        *_, last = ENDING.finditer(line, ending.start(), move.start() + 1)
        yield start, last.end(), True
        start = last.end()
    yield start, len(line), move is None


def _games_in(block: _Block, whole: Source, given: Given, *, is_only: bool) -> Iterator[Entry]:
    rows, sources = block.rows, [whole]
    if len(rows) > 1 and block.keys.isdisjoint((*SIDES, *RESULTS)):
        has_paragraphs = len({row.is_apart for row in rows[1:]}) == 2 and not given.per_line
        lasts = (row for row, after in pairwise(rows) if after.is_apart or not has_paragraphs)
        parts = _cut(whole, [row.end - block.start for row in lasts])
        sources = _one_or_many(block, whole, parts, given, is_only=is_only)
    for source in sources:
        first = MOVE.search(_masked(source.text)) if given.per_line else None
        line = source.line + source.text.count("\n", 0, first.start() if first else 0)
        yield Entry(partial(transcribe_list, source, given), line)


def _cut(whole: Source, places: list[int]) -> list[Source]:
    parts, line = [], whole.line
    for start, end in pairwise([0, *places, len(whole.text)]):
        parts.append(whole._replace(text=whole.text[start:end], line=line))
        line += parts[-1].text.count("\n")
    return parts


def _one_or_many(
    block: _Block, whole: Source, parts: list[Source], given: Given, *, is_only: bool
) -> list[Source]:
    is_numbered, game = NUMBERED.match(block.rows[1].text), game_of(whole, given)
    doubted = whole._replace(notice=f"{AS_ONE_GAME} If {REMEDY}.")
    if given.per_line:
        may_be_one = given.is_in_folder and (is_numbered or COLOURED.match(block.rows[1].text))
        return [doubted] if may_be_one and _played(whole, given) else parts
    steps = sum(len(MOVE.findall(row.text)) for row in block.rows)
    if is_numbered or not game or steps <= len(parts) * game.longest_turn:
        return [whole]
    if steps <= MOST_STEPS and (board := _played(whole, given)):
        return [whole if board.is_over or (is_only and block.is_ended) else doubted]
    size = whole.size or given.size
    area = load_game(game.name, size if size in game.sizes else None).area
    boards = (_played(part, given) for part in parts[:MOST_TRIED])
    swaps_again = any("swap" in row.text.lower() for row in block.rows[2:])
    if steps > 2 * area or swaps_again or any(b and b.is_over for b in boards):
        return parts
    return [whole._replace(advice=f"; the lines are read as one game, and if {REMEDY}")]


def _played(source: Source, given: Given) -> Board | None:
    with suppress(BadInput):
        return best_reading(transcribe_list(source, given), given).board
    return None
