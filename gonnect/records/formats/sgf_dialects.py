"""What an SGF tree says of its game, and of the program whose habits it has.

From                  Known by            How it is read
Little Golem          SO, RU[LG] or EV    The opener is Black. Cells are as at Abstract Play.
Other TwixT programs  GM[21], not our RU  The opener is Black.
Morat                 AP                  The opener is Black.
HavannahGui           GM[havannah]        A swap does not mirror the stone.
MoHex's twogtp.py     US or GC            Names and result go by the colours before a swap.
HexGui before 0.10    AP                  Its `swap-pieces` leaves the stone alone.
"""

import re
from collections.abc import Iterator

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.game_names import GAME_NUMBERS, GO, game_called, known_games
from gonnect.records.points import ABSTRACT_PLAY, squeezed
from gonnect.records.results import for_other_colour, sgf_result
from gonnect.records.sgf_names import (
    HEADER,
    NO_SWAP,
    OTHER_COLOURS,
    PLAYERS,
    POINTS,
    WHITE_OPENS,
)
from gonnect.records.transcripts.transcript import PASS, SIDES, SWAPS, Transcript, action
from gonnect.records.tree import Node

NO_SWAP_HANDICAPS = "N/S", "0.5"  # PlayHex's ways to say that there is no swap.
GOLEMS_TWIXT_SIZES = "24", "30", "48"
EVENT = re.compile(r"(?:ut\.)?([a-z]{1,20})\d*\.")  # Little Golem's: `ut` is a user's tournament.
_STEP = r"\*\d\d|[a-z]{2}\d{2,4}|[a-z]\d{1,2}[a-z]?"
_MOVE = re.compile(rf"[a-z]{{2}}|(?:[a-z]++,)?(?:{_STEP})(?:,[\w*]++)*+", re.IGNORECASE)
_SWALLOWED = re.compile(rf"(;\s*+)?(?:[BW]\[(?:{_MOVE.pattern}|swap[\w-]*|resign|pass)|N\[swap)\Z")
_OTHER_PLAYERS = PLAYERS | OTHER_COLOURS


def transcribe(root: Node) -> Transcript:
    transcript = Transcript(root, size=_size(root.text("SZ")), is_sgf=True)
    moves = [node for node in root.line() if node.move]
    game: str | None = _named_game(root)
    first_colour = moves[0].colour if moves else None
    if game != GO and root.text("RU").lower().startswith(str(game)):  # As we write it.
        transcript.names_starters, transcript.swap_kind = False, SIDES
    elif _is_from_little_golem(root, first_colour):
        game = _golems_game(root, moves) if game == GO else game
        transcript.lettering = ABSTRACT_PLAY  # The two sites name their cells alike.
        transcript.swap_recolours, transcript.swap_mirrors = True, False
        if first_colour == "white":  # It names the opener as Black, but writes their moves as W.
            _exchange_moves(root)
        _read_red_moves(root)
    elif root.text("GM") in WHITE_OPENS:
        transcript.notice(f"GM[{root.text('GM')}] is read by our rules, with the opener as Black.")
        if first_colour == "white":
            _exchange_colours(root)
    elif root.text("AP").lower().startswith("morat") and first_colour == "white":
        _exchange_moves(root)
    elif root.text("GM").lower() == "havannah":  # HavannahGui's, whose swap is Castro's.
        transcript.swap_mirrors = False
    elif any("twogtp.py" in root.text(name) for name in ("US", "GC")):
        transcript.names_starters, transcript.swap_recolours = True, False
    elif re.match(r"HexGui:0\.[0-9]\b", root.text("AP")):  # Its `swap-pieces` leaves the stone.
        transcript.swap_recolours = False
    transcript.game, transcript.may_be_go = None if game == GO else game, game == GO
    transcript.usual_size = 19 if game == GO or root.text("GM") == "1" else None
    transcript.swap = (
        NO_SWAP not in root.text("RU").lower() and root.text("HA") not in NO_SWAP_HANDICAPS
    )
    for doubt in _doubts(root):
        transcript.notice(doubt)
    _drop_header(root, game)
    return transcript


def _size(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,4})(?:\s*[:x]\s*\1)?", text)
    if text and not found:
        raise BadInput(f"the board's size is {text[:20]!r}, but it must be one whole number")
    return int(found[1]) if found else None


def _named_game(root: Node) -> str:
    """A game that has no number is recorded as Go, or as one that it is named after, and in RU."""
    number = root.text("GM").lower() or "1"
    if number.isdecimal() and len(number) < 9:
        name = GAME_NUMBERS.get(int(number), f"game GM[{number}]")
    else:
        name = game_called(number) or number[:30]
    rules = root.text("RU").partition(",")[0]
    word = re.split(r"[^\w-]", rules, maxsplit=1)[0]
    named = next(filter(None, map(game_called, (rules, word, word.partition("-")[0]))), name)
    return named if name in (GO, *named.split("-")) else name


def _is_from_little_golem(root: Node, first_colour: str | None) -> bool:
    if "littlegolem" in root.text("SO").lower() or root.text("RU") == "LG":
        return True
    event = EVENT.match(root.text("EV"))
    is_bare = not root.text("GM") and first_colour == "white"
    return is_bare and event is not None and event[1] in known_games()


def _golems_game(root: Node, moves: list[Node]) -> str | None:
    """The event names it. A casual game has none, but three games have their own looks."""
    if event := EVENT.match(root.text("EV")):
        return event[1]
    if root.text("RU") == "LG":
        return "havannah"
    if moves and moves[0].colour == "white" and not {"AB", "HA", "KM"} & root.properties.keys():
        return "hex" if str(moves[0].move).isalpha() else "havannah"
    return "twixt" if root.text("SZ") in GOLEMS_TWIXT_SIZES else None


def _exchange_moves(root: Node) -> None:
    for _, node in root.rows():
        node.colour = node.colour and other_colour(node.colour)


def _exchange_colours(root: Node) -> None:
    _exchange_moves(root)
    for _, node in root.rows():
        node.properties = {_OTHER_PLAYERS.get(n, n): v for n, v in node.properties.items()}
        if result := sgf_result(node.text("RE")):
            node.set("RE", for_other_colour(result))


def _read_red_moves(root: Node) -> None:
    """In some games Little Golem's second player is red. An offer of a draw follows its move."""
    for _, node in root.rows():
        if node is not root and not node.move and "R" in node.properties:
            move = squeezed(node.properties.pop("R")[0])
            node.move, node.colour = action(move) or move, "white"
        node.move = node.move and node.move.removesuffix("|draw")


def _doubts(root: Node) -> Iterator[str]:
    """Signs of a lost move, or of lost stones, in a file that is still good SGF."""
    line = root.line()
    for node in (node for node in line if node.properties):
        lacks_move = node is not root and not node.move
        if node.move not in SWAPS and action(node.text("N").partition(";")[0]) in SWAPS:
            yield "A move is named swap, but is another: a semicolon or bracket may be missing."
        for name, (first, *rest) in node.properties.items():
            is_move = _MOVE.fullmatch(first) or (first and action(first))
            swallowed = _SWALLOWED.search((rest[-1] if rest else first)[-40:])
            if lacks_move and is_move and name not in (*POINTS, "C", "N", "PL"):
                yield f"The property {name} holds {first[:20]!r}, but is not a move."
            elif swallowed and (lacks_move or swallowed[1]):
                yield f"A move stands inside {name}, whose closing bracket may be missing."
    is_given = re.fullmatch(r"[2-9]|[1-9]\d+", root.text("HA"))
    if is_given and not any("AB" in node.properties or node.move == PASS for node in line):
        yield "The record has a handicap, but places no stones for it."


def _drop_header(root: Node, game: str | None) -> None:
    """Of the rules, there remains what the board does not say."""
    for name in HEADER:
        root.set(name, None)
    parts = (part.strip() for part in root.text("RU").split(","))
    rest = (
        p for p in parts if p.lower() not in ("", game, NO_SWAP) and (game_called(p) or "") != game
    )
    root.set("RU", ", ".join(rest))
