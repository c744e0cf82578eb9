"""What an SGF tree says of its game, and of the program whose habits it has."""

import re
from collections.abc import Iterator

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.points import ABSTRACT_PLAY
from gonnect.records.sgf_names import GAME_NUMBERS, GO, HEADER, NO_SWAP, POINTS, known_games
from gonnect.records.transcript import Transcript, action
from gonnect.records.tree import Node

_EVENT = re.compile(r"(?:ut\.)?([a-z]{1,20})\d*\.")  # Little Golem's: `ut` is a user's tournament.
_POINT = re.compile(r"[a-z](?:[a-z]|\d{1,2})", re.IGNORECASE)
_SWALLOWED = re.compile(rf"(;\s*+)?(?:[BW]\[(?:{_POINT.pattern}|swap[\w-]*|resign)|N\[swap)\Z")


def transcribe(root: Node) -> Transcript:
    transcript = Transcript(root, size=_size(root.text("SZ")), is_sgf=True)
    game, moves = _named_game(root), [node for node in root.line() if node.move]
    first_colour = moves[0].colour if moves else None
    if root.text("RU").lower().startswith(game) and game != GO:  # As we write it.
        transcript.names_starters = False
    elif _is_from_little_golem(root, first_colour):
        game = _golems_game(root, moves, transcript) if game == GO else game
        transcript.lettering = ABSTRACT_PLAY  # The two sites name their cells alike.
        transcript.swap_recolours, transcript.swap_mirrors = True, False
        if first_colour == "white":  # It names the opener as Black, but writes their moves as W.
            _exchange_moves(root)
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
    transcript.swap = NO_SWAP not in root.text("RU").lower()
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
    """A game that has no number is recorded as Go, perhaps with its name for the rules."""
    number = root.text("GM").lower() or "1"
    if number.isdecimal() and len(number) < 9:
        name = GAME_NUMBERS.get(int(number), f"game GM[{number}]")
    else:
        name = number[:30]
    rules = re.split(r"[^\w-]", root.text("RU").lower(), maxsplit=1)[0]
    known = (named for named in (rules, rules.partition("-")[0]) if named in known_games())
    return next(known, GO) if name == GO else name


def _is_from_little_golem(root: Node, first_colour: str | None) -> bool:
    if "littlegolem" in root.text("SO").lower() or root.text("RU") == "LG":
        return True
    event = _EVENT.match(root.text("EV"))
    is_bare = not root.text("GM") and first_colour == "white"
    return is_bare and event is not None and event[1] in known_games()


def _golems_game(root: Node, moves: list[Node], transcript: Transcript) -> str:
    """The event names it. A casual game has none, but Hex and Havannah have their own looks."""
    if event := _EVENT.match(root.text("EV")):
        return event[1]
    if root.text("RU") == "LG":
        return "havannah"
    if moves and moves[0].colour == "white" and not {"AB", "HA", "KM"} & root.properties.keys():
        return "hex" if str(moves[0].move).isalpha() else "havannah"
    transcript.notices.append("This file from Little Golem does not name its game; `--game` does.")
    return GO


def _exchange_moves(root: Node) -> None:
    for _, node in root.rows():
        node.colour = node.colour and other_colour(node.colour)


def _doubts(root: Node) -> Iterator[str]:
    """Signs of a lost move, or of lost stones, in a file that is still good SGF."""
    line = root.line()
    for node in line:
        lacks_move = node is not root and not node.move
        for name, (first, *rest) in node.properties.items():
            is_move = _POINT.fullmatch(first) or (first and action(first))
            swallowed = _SWALLOWED.search((rest[-1] if rest else first)[-40:])
            if lacks_move and is_move and name not in (*POINTS, "C", "N", "PL"):
                yield f"The property {name} holds {first[:20]!r}, but is not a move."
            elif swallowed and (lacks_move or swallowed[1]):
                yield f"A move stands inside {name}, whose closing bracket may be missing."
    if root.text("HA") not in ("", "0", "1") and not any("AB" in n.properties for n in line):
        yield "The record has a handicap, but places no stones for it."


def _drop_header(root: Node, game: str) -> None:
    """Of the rules, there remains what the board does not say."""
    for name in HEADER:
        root.set(name, None)
    parts = (part.strip() for part in root.text("RU").split(","))
    root.set("RU", ", ".join(part for part in parts if part.lower() not in ("", game, NO_SWAP)))
