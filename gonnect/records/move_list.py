"""Moves as people type and paste them: numbered or not, with or without colours and a heading."""

import re

from gonnect.errors import BadInput
from gonnect.records.sgf_names import known_games
from gonnect.records.transcript import Step, Transcript, action

MAX_WORDS = 100_000

_COLOURS = {"b": "black", "black": "black", "w": "white", "white": "white"}
_RESULTS = {"1-0": "B+", "0-1": "W+", "1/2-1/2": "0", "0-0": "0", "draw": "0"}
_FILLERS = ("play", "move", "moves", "result")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # From East Asian keyboards.
_POINT = re.compile(r"[a-z]\d{1,2}")
_WORD = re.compile(r"swap[ _-]?(?:sides|pieces)|1/2-1/2|\b[01]-[01]\b|\b[bw]\+[\w.]*|[^\W_]+")
_REMARK = re.compile(r"(?:#\s|//).*|\{[^{}]*\}")
_FIELD = re.compile(r'\W*+(game|black|white|result)\s*+[:="]\s*+(.*)', re.IGNORECASE)
_SIZE = re.compile(r"\b(\d{1,2}) ?[x×] ?\1\b|size\W{0,9}(\d{1,4})", re.IGNORECASE)


def read_move_list(text: str) -> Transcript:
    transcript, words = Transcript(), list[tuple[int, str]]()
    if (
        sum(map(text.count, "\r\n")) > MAX_WORDS
        or len(_WORD.split(text, maxsplit=MAX_WORDS)) > MAX_WORDS
    ):
        raise BadInput(f"the move list has more than {MAX_WORDS:,} words or lines")
    has_points = False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        found = _WORD.findall(_REMARK.sub(" ", line.translate(_NARROW).lower()))
        has_points = has_points or any(map(_POINT.fullmatch, found))
        if has_points or not (_read_field(line, transcript) or _read_title(line, transcript)):
            words += ((number, word) for word in found)
    if not has_points:
        raise BadInput("it is neither SGF nor a list of moves such as `G7 swap F8`")
    _read_moves(words, transcript)
    return transcript


def _read_field(line: str, transcript: Transcript) -> bool:
    """Take a line such as `Size: 9` or `[Black "Ann"]`, if it is one."""
    if not (field := _FIELD.match(line)):
        return False
    key, value = field[1].lower(), field[2].strip().strip('"],; ')
    if key in _COLOURS:
        setattr(transcript, key, value)
    elif key == "result":
        transcript.result = _RESULTS.get(value.lower(), value) or None
    elif value.lower() in known_games():
        transcript.game = value.lower()
    else:
        return False
    return True


def _read_title(line: str, transcript: Transcript) -> bool:
    """Take the size and game from a line above the moves. False if it may be a mistyped move."""
    words = [w for w in _WORD.findall(line.lower()) if len(w) > 2 and w.isalpha()]
    if len(games := known_games().intersection(words)) == 1:
        (transcript.game,) = games
    if size := _SIZE.search(line):
        transcript.size = int(size[1] or size[2])
    return bool(size) or any(word not in _COLOURS and not action(word) for word in words)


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
        elif _POINT.fullmatch(word) or action(word):
            transcript.add(Step(action(word) or word, colour))
            colour = None
        elif word in ("wins", "won") and colour:
            transcript.result, colour = f"{colour[0].upper()}+", None
        elif word not in _FILLERS:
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
