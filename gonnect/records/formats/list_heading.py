"""The lines of a move list that are about the game: its title, size, players, date and result."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gonnect.errors import BadInput
from gonnect.records.formats.list_words import COLOURS, Lexicon, TextLine, Word, are_moves, has_move
from gonnect.records.game_names import game_called, games_among, is_common_word, plain_words
from gonnect.records.results import sgf_result
from gonnect.records.transcripts.transcript import Transcript

FACTS = {"black": "PB", "white": "PW", "event": "EV", "round": "RO", "site": "PC", "date": "DT"}
SIDES = "black", "white"
_OTHER_KEYS = ("game", "size", "result", "winner", "setup")
_DATE = re.compile(
    r"\W*+(?:(\d{4}-\d\d-\d\d)|\d{4}[./]\d\d?[./]\d\d?|\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d))"
    r"(?:[ T,]++\d\d?:\d\d[\d:.+]*+ ?[a-z]{0,4})?\W*+",
    re.IGNORECASE,
)
_FIELD = re.compile(r'\W*+([a-z][a-z ]{0,20}?)\s*+[:="]\s*+(.*)', re.IGNORECASE)
_SIZE = re.compile(r"\b(\d{1,2}) ?[x×] ?\1\b|(?:board ?)?size\W{0,9}(\d{1,4})", re.IGNORECASE)
# The last such word, since Won is a name too.
_NAMED_ENDING = re.compile(
    r"\b(?:wins|won|resigns|resigned|lost)\b(?! +(?:wins|won|resign|lost))", re.IGNORECASE
)
_TITLE_WORD = re.compile(r"[^\W\d]{3,}|\d+x\d+|size\d+|y")
_FEW = 20  # Words. They show what kind a line is, and a named result has no more.
_PLAIN_WORDS = {"a", "the", "game", "of", "on", "board", "clear", "move", "moves"}


def without_heading(
    lines: list[TextLine], first: int, lexicon: Lexicon, transcript: Transcript
) -> Iterator[Word]:
    """`first` is the number of the first line."""
    has_moves, names = False, _name_lines(lines, first, lexicon)
    for number, (text, words) in enumerate(lines, first):
        if not words:
            continue
        key, value = field_of(text)
        if number in names or _is_field(key, value, lexicon, is_above_moves=not has_moves):
            _take_field(text, key, value, transcript)
            if has_move(words) and (lexicon.is_moves(value) or key not in FACTS):
                transcript.notice(f"Line {number} is read as a heading, and not as moves.")
        elif _DATE.fullmatch(text) or (not has_moves and _is_title(words)):
            _take_title(text, transcript)
        elif len(words) < _FEW and (ending := _with_colours(text, transcript)) != text:
            yield from lexicon.words_of(ending, number)
        else:
            has_moves = has_moves or has_move(words)
            yield from words
            continue
        yield from (word for word in words if word.is_remark)


def board_named(heading: list[str]) -> tuple[str | None, int | None]:
    """The game and the size that these lines give."""
    transcript = Transcript()
    for line in heading:
        key, value = field_of(line)
        with suppress(BadInput):
            if key not in FACTS:
                _take_field(line, key, value, transcript)
    return transcript.game, transcript.size


def _is_field(key: str, value: str, lexicon: Lexicon, *, is_above_moves: bool) -> bool:
    if not key:
        return False
    if key in FACTS and key not in COLOURS:
        return True
    is_moves = lexicon.is_moves(value)
    if key in COLOURS:
        return is_above_moves and key in FACTS and not is_moves
    if key in _OTHER_KEYS and not is_moves:
        return True
    return is_above_moves and not Word(0, key, key).is_known and not is_moves


def _is_title(words: list[Word]) -> bool:
    """Not so if it may be a mistyped move."""
    unknown = (word.text for word in words if not word.is_remark and not word.is_known)
    return not has_move(words) and any(map(_TITLE_WORD.fullmatch, unknown))


def _name_lines(lines: list[TextLine], first: int, lexicon: Lexicon) -> set[int]:
    """`Black: M1` is a move only where the other moves are written in that way too."""
    names: dict[str, int] = {}
    is_heading = False
    for number, (text, words) in enumerate(lines, first):
        key, value = field_of(text)
        is_move = key in SIDES and lexicon.is_moves(value)
        if key in SIDES and key not in names and not (is_move and " " in value):
            names[key] = number
            is_heading = is_heading or not is_move or '"' in text
        elif has_move(words) and are_moves(words[:_FEW]):
            is_heading = is_heading or words[0].text not in COLOURS
            break
    return set(names.values()) if is_heading else set()


def field_of(line: str) -> tuple[str, str]:
    """The key, in lower case, and the value of a line such as `Size: 9` or `[Black "Ann"]`."""
    found = _FIELD.match(line)
    return (found[1].lower(), found[2].strip().strip('"],; ')) if found else ("", "")


def _take_field(line: str, key: str, value: str, transcript: Transcript) -> None:
    if key in FACTS:
        transcript.root.set(FACTS[key], value)
    elif key in ("result", "winner"):
        transcript.root.set("RE", sgf_result(_with_colours(value, transcript)) or value)
    elif key == "setup":
        transcript.is_bare = value.lower().startswith("open")
    elif key == "game" and (game := game_called(value)):
        transcript.game = game
    else:
        if key == "size":
            transcript.size = _size(value)
        if not (key == "size" and value.isdecimal()):
            _take_title(line, transcript)
        if key == "game" and value.isalpha() and transcript.game is None:
            transcript.notice(f"The heading's game, {value[:20]!r}, is not known, and is ignored.")


def _size(text: str) -> int:
    size = re.match(r"(\d{1,4})(?:\s*+[x×:]\s*+(\d++))?(?!\d)", text, re.IGNORECASE)
    if not size or size[2] not in (None, size[1]):
        raise BadInput(f"the board's size is {text[:20]!r}, but it must be one whole number")
    return int(size[1])


def _take_title(line: str, transcript: Transcript) -> None:
    """It may name the game and the size. If it says more, it is kept as a comment on the game."""
    games, words = games_among(plain_words(re.sub(r"\d", " ", _SIZE.sub(" ", line))))
    words -= _PLAIN_WORDS
    if len(games | words) > 1:  # A common word names a game only where a line says nothing else.
        common = set(filter(is_common_word, games))
        transcript.mentioned |= {name for name in common if len(name) > 2}
        games, words = games - common, words | common
    if len(games) == 1 and transcript.game is None:
        (transcript.game,) = games
    if (size := _SIZE.search(line)) and transcript.size is None:
        transcript.size = int(size[1] or size[2])
    if (date := _DATE.fullmatch(line)) and date[1]:
        transcript.root.set("DT", date[1])
    elif date or words:
        transcript.root.properties.setdefault("GC", []).append(line.strip())


def _with_colours(line: str, transcript: Transcript) -> str:
    """`Black wins` for `Ann wins`, if the heading has Ann as Black."""
    if ending := _NAMED_ENDING.search(line):
        who = line[: ending.start()].strip().lower()
        for colour in SIDES:
            for name in transcript.root.properties.get(FACTS[colour], []):
                if len(name) == len(who) and name.lower() == who:
                    return f"{colour} {line[ending.start() :]}"
    return line
