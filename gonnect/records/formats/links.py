"""Links that hold a whole game, as HexWorld's and trmph's do. Nothing is ever fetched."""

import re
from functools import partial
from urllib.parse import unquote

from gonnect.errors import BadInput
from gonnect.records.points import STANDARD
from gonnect.records.transcripts.transcript import (
    FORFEIT,
    PASS,
    RESIGN,
    SWAP_PIECES,
    SWAP_SIDES,
    Entry,
    Transcript,
)
from gonnect.records.tree import Node

MAX_LENGTH = 20_000
ANY_LINK = re.compile(r"(?:https?://|www\.|hexworld\.org/|trmph\.com/)[^\s<>\"']*+", re.IGNORECASE)

_HEXWORLD = re.compile(r"hexworld\.org/board/?(?:index\.html)?#(.*)", re.IGNORECASE)
_TRMPH = re.compile(r"trmph\.com/(\w{1,20})/board/?#(.*)", re.IGNORECASE)
_SIZE = re.compile(r"(?:(\d{1,4})(?:x(\d{1,4}))?)?(?:[rc]\d+|[mn])*", re.IGNORECASE)
_HEXWORLD_SIZE = 11
_ACTIONS = {
    **{":s": (SWAP_PIECES, None), ":S": (SWAP_SIDES, None), "swap": (SWAP_SIDES, None)},
    **{":rb": (RESIGN, "black"), ":rw": (RESIGN, "white"), "resign": (RESIGN, None)},
    **{":fb": (FORFEIT, "black"), ":fw": (FORFEIT, "white"), ":p": (PASS, None)},
}
_MOVE = re.compile("|".join([*_ACTIONS, r"[a-z]\d{1,2}(?!\d)"]), re.IGNORECASE)
_POINT = re.compile(r"\b[a-z]\d{1,2}\b", re.IGNORECASE)


def read_links(text: str) -> list[Entry]:
    """A game for each link. There are none if the text lists moves beside them."""
    links = [unquote(link).rstrip(".,;!)]}") for link in ANY_LINK.findall(text)]
    if not links or _POINT.search(ANY_LINK.sub(" ", text)):
        return []
    entries: list[Entry] = []
    for link in links:
        if found := _HEXWORLD.search(link):
            entries.append(partial(_transcribe, "hex", found[1]))
        elif found := _TRMPH.search(link):
            entries.append(partial(_transcribe, found[1].lower(), found[2]))
    if not entries:
        raise BadInput(
            f"the link {links[0][:60]!r} holds no moves, and nothing is fetched; "
            "save the game from its site, and open that file"
        )
    return entries


def _transcribe(game: str, fragment: str) -> Transcript:
    """The size and the view come before the first comma. A second marks the move on show."""
    if len(fragment) > MAX_LENGTH:
        raise BadInput(f"the link has more than {MAX_LENGTH:,} characters")
    board, _, moves = fragment.partition(",")
    size = _SIZE.fullmatch(board)
    if not size or size[2] not in (None, size[1]):
        raise BadInput(f"the link's board is {board[:20]!r}, but it must have one size")
    transcript = Transcript(game=game, size=int(size[1]) if size[1] else None)
    if game == "hex":
        transcript.lettering, transcript.usual_size = STANDARD, _HEXWORLD_SIZE
    last, end, moves = transcript.root, 0, moves.replace(",", "")
    while end < len(moves):
        if not (found := _MOVE.match(moves, end)):
            raise BadInput(f"the link has {moves[end : end + 20]!r} where a move should be")
        word = found[0] if found[0] in _ACTIONS else found[0].lower()
        last, end = last.add(Node(*_ACTIONS.get(word, (word, None)))), found.end()
    return transcript
