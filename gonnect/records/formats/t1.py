"""TwixT as T1, T1j and twixtbot save it: eleven settings and then the moves, one on each line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from gonnect.errors import BadInput
from gonnect.records.points import squeezed
from gonnect.records.results import exchange_players
from gonnect.records.transcripts.transcript import (
    MAX_BYTES,
    PIECES,
    TOO_LARGE,
    Entry,
    Transcript,
    action,
)

_END = r"[ \t]*(?:#[^\r\n]{0,200})?(?:[ \t]*[\r\n]){1,9}"
_VALUES = (
    *("1", r"[^#\r\n]{0,200}", r"[^#\r\n]{0,200}", r"\d{1,4}", r"\d{1,4}"),
    *("[hc]", "[hc]", "[12]", "[vh]", "[yn]"),
)
SETTINGS = re.compile(
    r"(?<![^\r\n])" + "".join(rf"[ \t]{{0,9}}({v}){_END}" for v in _VALUES) + r"[ \t]*[yn]\b",
    re.IGNORECASE,
)
_LOOKED_AT = 2000  # Characters, for the first game's settings.


def read_t1(text: str) -> Iterator[Entry]:
    if SETTINGS.search(text, 0, _LOOKED_AT):
        for found, following in pairwise([*SETTINGS.finditer(text), None]):
            assert found is not None
            moves = text[found.end() : following and following.start()]
            yield Entry(partial(_transcribe, found.groups(), moves))


def _transcribe(settings: tuple[str, ...], text: str) -> Transcript:
    """The first player joins top and bottom, and may not be the one who opens."""
    _, first, second, rows, columns, _, _, opener, letters, pie = settings
    if len(text) > MAX_BYTES:
        raise BadInput(TOO_LARGE)
    if int(rows) != int(columns):
        raise BadInput(f"the board is {columns}x{rows}, but it must have one size")
    transcript = Transcript(game="twixt", other_rules="twixt-boxed", size=int(rows))
    transcript.swap, transcript.swap_kind = pie in "Yy", PIECES
    transcript.root.set("PB", first.strip())
    transcript.root.set("PW", second.strip())
    if opener == "2":
        exchange_players(transcript.root)
    moves = (action(move) or squeezed(move) for move in re.sub(r"#[^\r\n]*", "", text).split())
    is_turned = (opener == "2") != (letters in "Hh")  # H gives the letters to the rows.
    transcript.add_line(map(_turned, moves) if is_turned else moves)
    return transcript


def _turned(move: str) -> str:
    found = re.fullmatch(r"([a-z])([1-9]|1\d|2[0-6])", move)
    return f"{chr(ord('a') + int(found[2]) - 1)}{ord(found[1]) - ord('a') + 1}" if found else move
