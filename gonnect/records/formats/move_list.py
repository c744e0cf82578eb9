"""Moves as people type and paste them: numbered or not, with or without colours and a heading."""

import re
from typing import NamedTuple

from gonnect.errors import BadInput
from gonnect.games import Board, Game, load_game
from gonnect.games.board import other_colour
from gonnect.games.registry import DEFAULT_GAME, game_names
from gonnect.records.formats.list_heading import without_heading
from gonnect.records.formats.list_turns import in_turns
from gonnect.records.formats.list_words import (
    COLOURS,
    FILLERS,
    Items,
    Word,
    check_length,
    flat,
    has_move,
    lexicon_for,
    lines_of,
    nested,
)
from gonnect.records.points import POINT, step_pattern
from gonnect.records.results import sgf_result, winner_in
from gonnect.records.transcripts.transcript import LOSSES, Given, Transcript, action
from gonnect.records.tree import Node

GOLEMS_SWAP = re.compile(r"\b1\.[a-zA-Z]\d+\s+2\.swap\b(?!-)")


class Source(NamedTuple):
    """The text of one game, and what the rest of its file tells."""

    text: str
    line: int
    game: str | None
    size: int | None
    notice: str = ""
    advice: str = ""


def game_of(source: Source, given: Given) -> Game | None:
    """That by which the words are read. None if it is not one of ours."""
    if source.game:
        return load_game(source.game) if source.game in game_names() else None
    return load_game(given.game or DEFAULT_GAME)


def transcribe_list(source: Source, given: Given) -> Transcript:
    text, game = source.text.replace("|draw", ""), game_of(source, given)  # That is only an offer.
    check_length(text)
    lexicon = lexicon_for(step_pattern(game) if game else POINT)
    transcript = Transcript(is_bare=None, advice=source.advice)
    lines = lines_of(text, lexicon, source.line)
    words = list(without_heading(lines, source.line, lexicon, transcript))
    transcript.game = transcript.game or source.game
    transcript.size = source.size if transcript.size is None else transcript.size
    if source.notice:
        transcript.notice(source.notice)
    if "2.swap" in text and GOLEMS_SWAP.search(text):
        transcript.looks_like_golems = True
        transcript.swap_mirrors = not game or game.name != "havannah"
    if not has_move(words):
        raise BadInput("it is neither SGF nor a list of moves such as `G7 swap F8`")
    items = nested(words)
    if not has_move([item for item in items if isinstance(item, Word)]):
        items = list(words)  # Then the brackets are only punctuation.
    if game and game.longest_turn > 1:
        items = in_turns(items, Board(transcript.size or given.size, game.name))
    last = _Line(transcript, transcript.root, 0).read(items)
    winner = winner_in(transcript.root.text("RE"))
    if winner and last.move in LOSSES and not last.colour:
        last.colour = other_colour(winner)  # A player may resign out of turn.
    for node in [node for _, node in transcript.root.rows() if node.properties]:
        for name in node.properties.keys() & {"C", "GC"}:
            node.set(name, "\n".join(node.properties[name]))
    return transcript


class _Line:
    """Hangs the moves of the game, or of a side line, one below another."""

    def __init__(self, transcript: Transcript, start: Node, made: int) -> None:
        self._transcript, self._start, self._made = transcript, start, made
        self._before_last = self._last = start
        self._colour: str | None = None
        self._numbering, self._is_ended = _Numbering(), False

    def read(self, items: Items) -> Node:
        """Returns the last node."""
        self._take_all(items)
        if self._colour:
            raise BadInput(f"move {self._made + 1} is cut short: it has only a colour")
        return self._last

    def _take_all(self, items: Items) -> None:
        for item in items:
            if not isinstance(item, Word):
                self._take_brackets(item)
            elif item.is_move:
                self._play(item.text)
            elif (
                item.text.isdecimal()
                and len(item.text) < 6
                and not (self._colour or item.is_remark)
            ):
                self._count(int(item.text), item.line)
            else:
                self._take(item)

    def _count(self, number: int, line: int) -> None:
        if self._numbering.last is None and number > self._made + 1:
            self._transcript.notice(
                f"The move numbers begin at {number}, so earlier moves may be missing."
            )
        self._numbering.check(number, self._made, line)

    def _take(self, word: Word) -> None:
        line, text = word.line, word.text
        if word.is_remark:
            self._last.properties.setdefault("C", []).append(text)
        elif text in COLOURS and self._colour is None:
            self._colour = COLOURS[text]
        elif move := action(text):
            self._play(move)
        elif text not in COLOURS and (result := sgf_result(text)):
            self._transcript.root.set("RE", result)
            self._is_ended = self._made > 0
        elif text in "{}":
            raise BadInput(f"on line {line} a remark's {text} has no partner")
        elif text not in (*FILLERS, *"()[]"):
            raise BadInput(
                f"move {self._made + 1}, on line {line}: {text[:20]!r} is not a move; "
                "write a point as in G7, or swap, or resign, and a remark in { }"
            )

    def _play(self, move: str) -> None:
        if self._is_ended and move not in LOSSES:
            raise BadInput(
                f"move {self._made + 1} follows the result; begin a new game on a new line"
            )
        self._before_last, self._last = self._last, self._last.add(Node(move, self._colour))
        self._colour, self._made = None, self._made + 1

    def _take_brackets(self, items: Items) -> None:
        """Moves in brackets replace the one before them, as in chess. Other words are a remark."""
        words = [item for item in items if isinstance(item, Word)]
        are_moves = all(word.is_remark or word.is_known for word in words)
        if are_moves and not has_move(flat(items)):
            self._take_all([*flat(items)])
        elif are_moves and self._last is not self._start:
            _Line(self._transcript, self._before_last, self._made - 1).read(items)
            self._transcript.notice(
                "Moves in brackets are kept apart, as a variation on the move before them."
            )
        else:
            if remark := "".join(word.written for word in flat(items)[:-1])[1:].strip():
                self._last.properties.setdefault("C", []).append(remark)
            if has_move(flat(items)):
                self._transcript.notice(
                    "Points in brackets are kept as a remark, and are not played."
                )


class _Numbering:
    """Numbers count moves or pairs of them. One that jumps betrays a lost or repeated line."""

    def __init__(self) -> None:
        self.last: tuple[int, int] | None = None
        self._counts_moves = self._counts_lines = True

    def check(self, number: int, moves_made: int, line: int) -> None:
        if self.last and (step := number - self.last[0]):
            self._counts_moves &= step == moves_made - self.last[1]
            self._counts_lines &= step == 1
            if not (self._counts_moves or self._counts_lines):
                raise BadInput(
                    f"on line {line} the move numbers jump from {self.last[0]} to {number}"
                )
        self.last = number, moves_made
