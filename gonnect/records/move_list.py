"""Moves as people type and paste them: numbered or not, with or without colours and a heading."""

import re
import unicodedata

from gonnect.errors import BadInput
from gonnect.records.transcript import Step, Transcript, action

MAX_WORDS = 100_000

_COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
_RESULTS = {"1-0": "B+", "0-1": "W+", "1/2-1/2": "0", "0-0": "0", "draw": "0"}
_FILLERS = ("play", "move", "moves", "clear_board")
_POINT = re.compile(r"[a-z]\d{1,2}")
_WORD = re.compile(r"swap[ _-]?(?:sides|pieces)|1/2-1/2|\b[01]-[01]\b|\b[bw]\+[\w.]*|\w+")
_REMARK = re.compile(r"(?:#|//).*|\{[^{}]*\}")
_FIELD = re.compile(
    r"\W*+(size|board ?size|board|game|black|white|result|komi|sep)\b[\s:=,;\"']*+(.*)", re.I
)
_SIZE = re.compile(r"\b(\d{1,2}) ?[x×] ?\1\b", re.I)


def read_move_list(text: str) -> Transcript:
    transcript, words = Transcript(), list[tuple[int, str]]()
    if len(lines := text.splitlines()) > MAX_WORDS:
        raise BadInput(f"the move list has more than {MAX_WORDS:,} lines")
    has_moves = False
    for number, line in enumerate(lines, 1):
        found = _words(line)
        if not has_moves and not any(map(_is_move, found)) and _read_heading(line, transcript):
            continue
        has_moves = has_moves or any(map(_is_move, found))
        words += ((number, word) for word in found)
        if len(words) > MAX_WORDS:
            raise BadInput(f"the move list has more than {MAX_WORDS:,} words")
    if not has_moves:
        raise BadInput("it is neither SGF nor a list of moves such as `G7 swap F8`")
    _read_moves(words, transcript)
    return transcript


def _words(line: str) -> list[str]:
    return _WORD.findall(_REMARK.sub(" ", unicodedata.normalize("NFKC", line).lower()))


def _is_move(word: str) -> bool:
    return bool(_POINT.fullmatch(word) or action(word))


def _read_heading(line: str, transcript: Transcript) -> bool:
    """Take what a line above the moves says. False if it looks more like a mistyped move."""
    field = _FIELD.match(line.strip())
    key, value = (field[1].lower(), field[2].strip("\"'],; \t")) if field else ("", "")
    if size := _SIZE.search(line):
        transcript.size = int(size[1])
    elif key.endswith(("size", "board")) and re.fullmatch(r"\d{1,4}", value):
        transcript.size = int(value)
    elif key == "game" and value.isalpha() and re.search(r'[:="]', line):
        transcript.game = value.lower()[:30]
    elif key in _COLOURS and re.match(r"\W*\w+\s*[:=\"]", line):
        setattr(transcript, key, value)
    elif key == "result":
        transcript.result = _RESULTS.get(value.lower(), value)
    else:
        words = [word for word in _words(line) if word not in _COLOURS]
        return any(len(word) > 2 and word.isalpha() for word in words)
    return True


def _read_moves(words: list[tuple[int, str]], transcript: Transcript) -> None:
    colour: str | None = None
    numbering = _Numbering()
    for line, word in words:
        if word in _COLOURS and colour is None:
            colour = _COLOURS[word]
        elif word.isdecimal() and len(word) < 6 and colour is None:
            numbering.check(int(word), len(transcript.steps), line)
        elif word in _RESULTS or word[1:2] == "+":
            transcript.result = _RESULTS.get(word, word.upper())
        elif _is_move(word):
            transcript.add(Step(action(word) or word, colour))
            colour = None
        elif word in ("wins", "won") and colour:
            transcript.result, colour = f"{colour[0].upper()}+", None
        elif word not in (*_FILLERS, "result"):
            raise BadInput(
                f"move {len(transcript.steps) + 1}, on line {line}: {word[:20]!r} is not a move; "
                "write a point as in G7, or swap, or resign"
            )
    if colour:
        raise BadInput(f"move {len(transcript.steps) + 1} is cut short: it has only a colour")


class _Numbering:
    """Numbers count moves or pairs of them. One that jumps betrays a lost or repeated line."""

    def __init__(self) -> None:
        self._last: tuple[int, int] | None = None

    def check(self, number: int, moves_made: int, line: int) -> None:
        if self._last and number - self._last[0] not in (0, 1, moves_made - self._last[1]):
            raise BadInput(f"on line {line} the move numbers jump from {self._last[0]} to {number}")
        self._last = number, moves_made
