"""Links that hold a whole game: HexWorld's, PlayHex's, trmph's and our own. Nothing is fetched."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from gonnect.errors import BadInput
from gonnect.records.game_names import game_called
from gonnect.records.points import STANDARD
from gonnect.records.sgf_names import ORDER
from gonnect.records.sgf_names import SETUP as STONES
from gonnect.records.transcripts.transcript import (
    FORFEIT,
    PASS,
    RESIGN,
    SIDES,
    SWAP_PIECES,
    SWAP_SIDES,
    Entry,
    Transcript,
    action,
    damaged,
)
from gonnect.records.tree import Node

MAX_LENGTH = 20_000
HEXWORLD_SIZE = 11
ACTIONS = {
    **{":s": (SWAP_PIECES, None), ":S": (SWAP_SIDES, None), "swap": ("swap", None)},
    **{":rb": (RESIGN, "black"), ":rw": (RESIGN, "white"), "resign": (RESIGN, None)},
    **{":fb": (FORFEIT, "black"), ":fw": (FORFEIT, "white"), ":p": (PASS, None)},
}
ANY_LINK = re.compile(
    r"(?:https?://|file://|www\.|(?:hexworld|playhex)\.org/|trmph\.com/)[^\s<>\"']*", re.IGNORECASE
)
# The game, unless it is Hex; and the fragment.
THEIRS = re.compile(
    r"(?:hexworld\.org/board|playhex\.org/hexplorer|trmph\.com/(\w{1,20})/board)"
    r"/?(?:index\.html)?#(.*)",
    re.IGNORECASE,
)
SETUP = STONES | {ORDER: "order"}  # The fields of our links, by their SGF properties.
OURS = re.compile(r"#((?:\w{1,20}=[^&#]*&){0,9}(?:moves|turn)=.*)")
BOARD = re.compile(r"^(?:(\d{1,4})(?:x(\d{1,4}))?)?(?:[rc]\d+|[mn])*$", re.IGNORECASE)
MOVE = re.compile("|".join([*ACTIONS, r"[a-z]\d{1,2}(?!\d)", "(.{1,20})"]), re.IGNORECASE)
POINT = re.compile(r"\b[a-z]\d{1,2}\b", re.IGNORECASE)
MORE_MOVES = re.compile(r"[\"', \t]{1,9}[a-z]\d", re.IGNORECASE)
BROKEN = "the link is broken: its moves go on after a space or a quotation mark"
NO_MOVES = "the link has a board, but no moves"


def read_links(text: str) -> Iterator[Entry]:
    """A game for each link. There are none if they are only remarks in a list of moves."""
    if "/" not in text or not (found := [*ANY_LINK.finditer(text)]):
        return
    links = [unquote(link[0]).rstrip(".,;!)]}") for link in found]
    games = [THEIRS.search(link) or OURS.search(link) for link in links]
    if len(POINT.findall(ANY_LINK.sub(" ", text))) > sum(map(bool, games)):
        return
    for place, link, game in zip(found, links, games, strict=True):
        if len(link) > MAX_LENGTH:
            yield damaged(f"the link has more than {MAX_LENGTH:,} characters")
        elif game and MORE_MOVES.match(text, place.end()):
            yield damaged(BROKEN)
        elif game:
            yield Entry(partial(_ours if game.re is OURS else _theirs, game))
        else:
            yield damaged(
                f"the link {link[:60]!r} holds no moves, and nothing is fetched; "
                "save the game from its site, and open that file"
            )


def _ours(link: re.Match[str]) -> Transcript:
    fields = {name: text for name, _, text in (part.partition("=") for part in link[1].split("&"))}
    size, name = fields.get("size", ""), fields.get("game", "")
    if not re.fullmatch(r"\d{0,4}", size):
        raise BadInput(f"the link's board is {size[:20]!r}, but it must have one size")
    transcript = Transcript(size=int(size) if size else None, lettering=STANDARD, swap_kind=SIDES)
    transcript.game = game_called(name) or name[:30] or None
    moves = filter(None, fields.get("moves", "").lower().split(","))
    transcript.add_line(action(move) or move for move in moves)
    transcript.swap = fields.get("swap", "").lower() != "no"
    stones = {name: fields[field] for name, field in SETUP.items() if field in fields}
    if stones or "turn" in fields:  # They are then all that the board holds.
        transcript.is_bare = True
        transcript.root.properties = {name: text.split(",") for name, text in stones.items()}
        transcript.root.set("PL", fields.get("turn", "black")[:1].upper())
    return transcript


def _theirs(link: re.Match[str]) -> Transcript:
    """The size and the view come before the first comma. A second marks the move on show."""
    board, _, moves = link[2].partition(",")
    size = BOARD.match(board)
    if not size or size[2] not in (None, size[1]):
        raise BadInput(f"the link's board is {board[:20]!r}, but it must have one size")
    transcript = Transcript(game=(link[1] or "hex").lower(), size=int(size[1]) if size[1] else None)
    if transcript.game == "hex":
        transcript.lettering, transcript.usual_size = STANDARD, HEXWORLD_SIZE
    last = transcript.root
    for found in MOVE.finditer(moves.replace(",", "")):
        if found[1]:
            raise BadInput(f"the link has {found[1]!r} where a move should be")
        word = found[0] if found[0] in ACTIONS else found[0].lower()
        last = last.add(Node(*ACTIONS.get(word, (word, None))))
    if last is transcript.root:
        raise BadInput(NO_MOVES)
    return transcript
