"""The lines of a move list that are about the game: its title, size, players, date and result."""

import re

from gonnect.errors import BadInput
from gonnect.records.results import sgf_result
from gonnect.records.sgf_names import known_games
from gonnect.records.transcript import Transcript

FACTS = {"black": "PB", "white": "PW", "event": "EV", "round": "RO", "site": "PC", "date": "DT"}
OTHER_KEYS = ("game", "size", "result", "winner")
DATE = re.compile(
    r"\W*+(?:(\d{4}-\d\d-\d\d)|\d{4}[./]\d\d?[./]\d\d?|\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d))"
    r"(?:[ T,]++\d\d?:\d\d[\d:.+]*+ ?[a-z]{0,4})?\W*+",
    re.IGNORECASE,
)
_FIELD = re.compile(r'\W*+([a-z][a-z ]{0,20}?)\s*+[:="]\s*+(.*)', re.IGNORECASE)
_SIZE = re.compile(r"\b(\d{1,2}) ?[x×] ?\1\b|(?:board ?)?size\W{0,9}(\d{1,4})", re.IGNORECASE)
_NAMED_ENDING = re.compile(r"(wins|won|resigns|resigned)\b.*", re.IGNORECASE)
_PLAIN_WORDS = {"a", "the", "game", "of", "on", "board", "clear", "move", "moves"}
_COMMON_WORDS = {"go", "y"}  # They name a game only where a line says nothing else.


def field_of(line: str) -> tuple[str, str]:
    """The key, in lower case, and the value of a line such as `Size: 9` or `[Black "Ann"]`."""
    found = _FIELD.match(line)
    return (found[1].lower(), found[2].strip().strip('"],; ')) if found else ("", "")


def take_field(line: str, key: str, value: str, transcript: Transcript) -> None:
    if key in FACTS:
        transcript.root.set(FACTS[key], value)
    elif key in ("result", "winner"):
        transcript.root.set("RE", sgf_result(with_colours(value, transcript)) or value)
    elif key == "game" and value.lower() in known_games():
        transcript.game = value.lower()
    elif key == "size":
        if not (size := re.fullmatch(r"(\d{1,4})(?: ?[x×:] ?\1)?\D*", value, re.IGNORECASE)):
            raise BadInput(f"the board's size is {value[:20]!r}, but it must be one whole number")
        transcript.size = int(size[1])
    else:
        take_title(line, transcript)


def take_title(line: str, transcript: Transcript) -> None:
    """It may name the game and the size. If it says more, it is kept as a comment on the game."""
    words = set(re.findall(r"[^\W\d_]+", _SIZE.sub(" ", line).lower())) - _PLAIN_WORDS
    games = known_games() & (words if len(words) == 1 else words - _COMMON_WORDS)
    if len(games) == 1 and transcript.game is None:
        (transcript.game,) = games
    if (size := _SIZE.search(line)) and transcript.size is None:
        transcript.size = int(size[1] or size[2])
    if (date := DATE.fullmatch(line)) and date[1]:
        transcript.root.set("DT", date[1])
    elif date or words - games:
        transcript.root.properties.setdefault("GC", []).append(line.strip())


def with_colours(line: str, transcript: Transcript) -> str:
    """`Black wins` for `Ann wins`, if the heading has Ann as Black."""
    for colour, name in (
        ("Black", transcript.root.text("PB")),
        ("White", transcript.root.text("PW")),
    ):
        start, rest = line.lstrip()[: len(name)], line.lstrip()[len(name) :].lstrip()
        if name and start.lower() == name.lower() and _NAMED_ENDING.fullmatch(rest):
            return f"{colour} {rest}"
    return line
