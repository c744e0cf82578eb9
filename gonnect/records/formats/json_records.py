"""Games as JSON: Abstract Play's, PlayHex's, and any object that lists its `moves`."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.formats.abstract_play import at_abstract_play
from gonnect.records.game_names import game_called
from gonnect.records.points import squeezed
from gonnect.records.results import exchange_players, winner_in
from gonnect.records.transcripts.transcript import (
    LOSSES,
    MAX_BYTES,
    SWAP_SIDES,
    TOO_LARGE,
    Entry,
    Transcript,
    action,
    damaged,
)

MOST_DAMAGED = 100  # Games in a row. After them, the rest is given up.
PLAYHEX_OUTCOMES = {"resign": "R", "time": "T", "forfeit": "F"}
PLAYHEX_WINNERS = {"red": "B+", "blue": "W+"}
# Perhaps after remarks, or in a chat's fence. The group is the first game's first key.
START = re.compile(
    r'^(?:\s*(?://|#).*\n){0,9}\s*(?:```\w*\s*)?(?:\[\s*)?(?=\{\s*("[^"\n]{0,40}"?))'
)

_BETWEEN = re.compile(r"[\s,\[\]`]*+")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_DECODER = json.JSONDecoder()

Kind = TypeVar("Kind", dict[str, Any], list[Any], str, int)


def read_json(text: str) -> Iterator[Entry]:
    """One object, a list of them, or one on each line. There are none if the text is not that."""
    if not (found := START.match(text)):
        return
    first = next(values := _values(text, found.end(), found[1]))
    if isinstance(first, dict) and "move" in first:  # Then each object is a move.
        moves = [first, *values]
        first = next((move for move in moves if isinstance(move, Entry)), {"moves": moves})
    for value in chain([first], values):
        yield value if isinstance(value, Entry) else Entry(partial(_transcribe, value))


def _values(text: str, start: int, key: str) -> Iterator[Any]:
    """What is damaged is an `Entry`. The next game then begins a line, or as the first did."""
    game_start = re.compile(rf"\n\{{|\{{\s*+{re.escape(key)}")
    line, counted, failures = 1, 0, 0
    while start < len(text):
        try:
            (value, start), failures = _value_at(text, start), 0
        except (ValueError, RecursionError) as error:
            line, counted = line + text.count("\n", counted, start), start
            if (failures := failures + 1) == MOST_DAMAGED:
                yield damaged(f"the JSON is damaged from line {line} on, and the rest is not read")
                return
            value = damaged(_cause(error, line))
            start = found.start() if (found := game_start.search(text, start + 1)) else len(text)
        yield value
        start = between.end() if (between := _BETWEEN.match(text, start)) else start


def _value_at(text: str, start: int) -> tuple[Any, int]:
    """With its end. The decoder is shown little more than it needs, since an error costs it all."""
    length = 2048
    while True:
        try:
            value, end = _DECODER.raw_decode(text[start : start + length])
        except json.JSONDecodeError as error:
            is_cut = error.pos > length - 20 or error.msg.startswith("Unterminated")
            if not is_cut or start + length >= len(text):
                raise
            if length == MAX_BYTES:
                raise BadInput(TOO_LARGE) from None
            length = min(8 * length, MAX_BYTES)
        else:
            return value, start + end


def _cause(error: Exception, line: int) -> str:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" starting at")
        return f"the JSON is damaged on line {line + error.lineno - 1}: {cause}"
    is_large = isinstance(error, BadInput)
    return str(error) if is_large else "the JSON nests too deeply, or has too long a number"


def _transcribe(game: Any) -> Transcript:
    match game:
        case {"header": _}:
            return _from_record(game)
        case {"stack": _}:
            return _from_state(game)
        case {"playerRed": _, "moves": _}:
            return _from_playhex(game)
        case {"moves": _}:
            return _from_moves(game)
    raise BadInput("the JSON is not a game: it has neither `moves` nor a `stack` of positions")


def _from_record(game: dict[str, Any]) -> Transcript:
    header = _part(game, "header", dict)
    about = _part(header, "game", dict)
    transcript = at_abstract_play(_part(about, "name", str), _part(about, "variants", list))
    players = [p if isinstance(p, dict) else {} for p in _part(header, "players", list)[:2]]
    for name, player in zip(("PB", "PW"), players, strict=False):
        transcript.root.set(name, _part(player, "name", str))
    transcript.root.set("DT", _part(header, "date-end", str)[:10])
    transcript.root.set("EV", _part(header, "event", str))
    moves = _moves(game)
    if len(moves) > 1 and (header.get("pie-invoked") or header.get("pied")):
        moves.insert(1, SWAP_SIDES)  # The players change seats, and the moves do not show it.
    winners = [seat for seat, player in enumerate(players, 1) if player.get("result") == 1]
    return _won_by(winners, transcript, moves)


def _from_state(game: dict[str, Any]) -> Transcript:
    transcript = at_abstract_play(_part(game, "game", str), _part(game, "variants", list))
    positions = _part(game, "stack", list)[1:]
    moves = _checked([p.get("lastmove") if isinstance(p, dict) else None for p in positions])
    return _won_by(_part(game, "winner", list), transcript, moves)


def _won_by(seats: list[Any], transcript: Transcript, moves: list[str]) -> Transcript:
    """Abstract Play counts its players by seat, whichever of them comes to be Black."""
    root, last = transcript.root, transcript.add_line(moves)
    if seats in ([1], [2]):
        root.set("RE", "B+" if seats == [1] else "W+")
    if transcript.game == "unlur" and "pass" in moves[1::2]:
        exchange_players(root)
    if (winner := winner_in(root.text("RE"))) and last.move in LOSSES:
        last.colour = other_colour(winner)  # A player may resign out of turn.
    return transcript


def _from_playhex(game: dict[str, Any]) -> Transcript:
    transcript = Transcript(game="hex", size=_size(game, "boardsize"))
    transcript.swap, root = game.get("allowSwap") is not False, transcript.root
    root.set("PB", _part(game, "playerRed", str))
    root.set("PW", _part(game, "playerBlue", str))
    root.set("DT", _part(game, "endedAt", str)[:10])
    if winner := PLAYHEX_WINNERS.get(_part(game, "winner", str).lower()):
        root.set("RE", winner + PLAYHEX_OUTCOMES.get(_part(game, "outcome", str).lower(), ""))
    transcript.add_line(_moves(game))
    return transcript


def _from_moves(game: dict[str, Any]) -> Transcript:
    name = _part(game, "game", str)
    transcript = Transcript(game=game_called(name) or name.strip().lower()[:30] or None)
    transcript.size, transcript.is_bare = _size(game, "size"), None
    for name, key in ("PB", "black"), ("PW", "white"), ("RE", "result"):
        transcript.root.set(name, _part(game, key, str))
    transcript.add_line(_moves(game))
    return transcript


def _size(game: dict[str, Any], key: str) -> int | None:
    """Spreadsheets and scripts also write it as `"9"` or `9.0`."""
    size = game.get(key)
    found = isinstance(size, str | float) and re.fullmatch(r"(\d{1,4})(?:\.0)?", str(size))
    return int(found[1]) if found else _part(game, key, int) or None


def _moves(game: dict[str, Any]) -> list[str]:
    """They may be one text, or stand in rounds, of which the last may have an empty place."""
    items = (
        text.split() if isinstance(text := game.get("moves"), str) else _part(game, "moves", list)
    )
    moves = [move for item in items for move in (item if isinstance(item, list) else [item])]
    while moves and moves[-1] in (None, ""):
        moves.pop()
    return _checked([move.get("move") if isinstance(move, dict) else move for move in moves])


def _checked(moves: list[Any]) -> list[str]:
    if not all(isinstance(move, str) and move.strip() for move in moves):
        raise BadInput("the JSON has a move that is missing, or is not text")
    return [action(move) or squeezed(move) for move in moves]


def _part(whole: dict[str, Any], key: str, kind: type[Kind]) -> Kind:
    """It is empty where it is absent."""
    part = whole.get(key)
    if part is not None and not isinstance(part, kind):
        raise BadInput(f"in the JSON, `{key}` must be {_KINDS[kind]}")
    return kind() if part is None else part
