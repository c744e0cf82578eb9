"""The games that a record may be of, by their names as people write them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from gonnect.games.registry import game_names

GO = "go"
GAME_NUMBERS = {
    **{1: GO, 2: "othello", 3: "chess", 4: "gomoku", 5: "nine men's morris", 6: "backgammon"},
    **{7: "chinese chess", 8: "shogi", 9: "lines of action", 10: "ataxx", 11: "hex"},
    **{18: "amazons", 21: "twixt"},
}
_MOST_WORDS = 3
_ASTERISK = re.compile(r"(?<![*\w])\*(?=star\b(?!\*))")  # It is spoken, unless it is emphasis.


def known_games() -> set[str]:
    return {*game_names(), *GAME_NUMBERS.values()}


def game_called(text: str) -> str | None:
    """`misere-hex` for `Misère Hex`, and so on."""
    return _by_letters().get("".join(plain_words(text[:60])))


def plain_words(text: str) -> list[str]:
    """In lower case and without accents."""
    apart = unicodedata.normalize("NFD", _ASTERISK.sub("star ", text.lower()))
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", apart))


def games_among(words: Sequence[str]) -> tuple[set[str], set[str]]:
    """The games that plain words name, the longest name first; and the words that are left."""
    known, games, others, start = _by_letters(), set[str](), set[str](), 0
    while start < len(words):
        ends = range(min(start + _MOST_WORDS, len(words)), start, -1)
        end = next((end for end in ends if "".join(words[start:end]) in known), None)
        if end:
            games.add(known["".join(words[start:end])])
        else:
            others.add(words[start])
        start = end or start + 1
    return games, others


def is_common_word(name: str) -> bool:
    """A short name may as well be a player's, or a part of an event's."""
    return name == GO or (len(name) < 6 and name not in GAME_NUMBERS.values())


def _by_letters() -> dict[str, str]:
    return _spellings(*game_names())


@cache
def _spellings(*ours: str) -> dict[str, str]:
    return {"".join(plain_words(name)): name for name in sorted({*ours, *GAME_NUMBERS.values()})}
