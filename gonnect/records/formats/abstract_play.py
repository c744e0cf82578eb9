"""Which of our games and boards a record from Abstract Play is of."""

import re
from typing import Any

from gonnect.errors import BadInput
from gonnect.records.game_names import plain_words
from gonnect.records.points import ABSTRACT_PLAY
from gonnect.records.transcripts.transcript import Transcript

# By that site's name: the fields of a transcript where no variant is named.
GAMES: dict[str, dict[str, Any]] = {
    "gonnect": {"game": "gonnect", "size": 13},
    "hex": {"game": "hex", "size": 13},
    "y": {"game": "y", "size": 13},
    "havannah": {"game": "havannah", "size": 8},
    "twixt": {"game": "twixt-boxed", "size": 24},
    "onyx": {"game": "onyx", "size": 12, "is_bare": True},
    "unlur": {"game": "unlur", "size": 8},
    "nex": {"game": "nex", "size": 11},
    "conhex": {"game": "conhex", "size": 11},
    "slither": {"game": "slither", "size": 9},
    "advanced slither": {"game": "slither", "size": 9},
}
# What each variant changes. A state gives its short name, and a record its long one.
VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "y": {name: {"game": "bent-y"} for name in ("bent", "bent board")},
    "twixt-boxed": {name: {"game": "twixt"} for name in ("pp", "paper and pencil")},
    "onyx": {"head start": {"is_bare": False}},
    "slither": {n: {"game": "slither-original"} for n in ("classic", "classic movement rules")},
}
SIZE = re.compile(r"^(?:default |larger )?(?:board )?(?:size (\d{1,4})|(\d{1,4})x\2)(?: board)?$")
USUAL = re.compile(r"^(?:#.*|default [a-z ]+|triangular board|y standard rules|open setup|)$")


def at_abstract_play(name: str, variants: list[Any]) -> Transcript:
    """With no moves yet."""
    if not (name := " ".join(plain_words(name[:30]))):
        raise BadInput("the JSON does not name its game")
    if name not in GAMES:
        raise BadInput(f"this is a record of {name.title()} at Abstract Play, which we do not play")
    fields, known = GAMES[name].copy(), VARIANTS.get(GAMES[name]["game"], {})
    for variant in (each[:40] if isinstance(each, str) else "unknown" for each in variants):
        words = variant if variant.startswith("#") else " ".join(plain_words(variant))
        if size := SIZE.match(words):
            fields["size"] = int(size[1] or size[2])
        elif words in known:
            fields |= known[words]
        elif not USUAL.match(words):
            raise BadInput(f"this is a record of the variant {words!r}, whose rules are not ours")
    return Transcript(**fields, lettering=ABSTRACT_PLAY, names_starters=False)
