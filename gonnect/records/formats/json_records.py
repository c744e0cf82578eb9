"""Games as JSON: Abstract Play's records and states, and any object that lists its `moves`."""

import json
import re
from functools import partial
from typing import Any, TypeVar

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.game_names import game_called
from gonnect.records.points import ABSTRACT_PLAY, SIZES_AT_ABSTRACT_PLAY, squeezed
from gonnect.records.transcripts.transcript import LOSSES, SWAP_SIDES, Entry, Transcript, action
from gonnect.records.tree import Node

MAX_DELIMITERS = 500_000  # Each begins an object, far larger than its one byte.
MAX_MOVES = 20_000

_START = re.compile(r'(?:\[\s*+)?\{\s*+"')
_SPACE = re.compile(r"\s*+")
_SIZE = re.compile(r"(?:default )?(?:size-(\d{1,4})|(\d{1,4})x\2)(?: board)?")
_USUAL_VARIANT = re.compile(r"#\w*|default \w+|triangular board|y standard rules|")
_ENDINGS = {"draw": "0", "abandoned": "Void"}
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}

Kind = TypeVar("Kind", dict[str, Any], list[Any], str, int)


def read_json(text: str) -> list[Entry]:
    """One object, a list of them, or one on each line. There are none if the text is not that."""
    text = text.strip().removeprefix("```json").strip("`").strip()  # As pasted from a chat.
    if not _START.match(text):
        return []
    if sum(map(text.count, "{[,")) > MAX_DELIMITERS:
        raise BadInput(f"the JSON has more than {MAX_DELIMITERS:,} brackets and commas")
    games, end, decoder = [], 0, json.JSONDecoder()
    try:
        while end < len(text):
            value, end = decoder.raw_decode(text, end)
            games += value if isinstance(value, list) else [value]
            end = space.end() if (space := _SPACE.match(text, end)) else end
    except json.JSONDecodeError as error:
        raise BadInput(f"the JSON is damaged on line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise BadInput("the JSON nests too deeply, or has too long a number") from None
    if all(isinstance(game, dict) and "move" in game for game in games):
        games = [{"moves": games}]
    return [partial(_transcribe, game) for game in games]


def _transcribe(game: Any) -> Transcript:
    match game:
        case {"header": _}:
            return _from_record(game)
        case {"stack": _}:
            return _from_state(game)
        case {"moves": _}:
            return _from_moves(game)
    raise BadInput("the JSON is not a game: it has neither `moves` nor a `stack` of positions")


def _from_record(game: dict[str, Any]) -> Transcript:
    header = _part(game, "header", dict)
    about = _part(header, "game", dict)
    transcript = _at_abstract_play(_part(about, "name", str), _part(about, "variants", list))
    players = [p if isinstance(p, dict) else {} for p in _part(header, "players", list)[:2]]
    for name, player in zip(("PB", "PW"), players, strict=False):
        transcript.root.set(name, _part(player, "name", str))
    transcript.root.set("DT", _part(header, "date-end", str)[:10])
    transcript.root.set("EV", _part(header, "event", str))
    moves = _moves(game)
    if len(moves) > 1 and (header.get("pie-invoked") or header.get("pied")):
        moves.insert(1, SWAP_SIDES)  # The players change seats, and the moves do not show it.
    winners = [seat for seat, player in enumerate(players, 1) if player.get("result") == 1]
    return _played(transcript, moves, winners)


def _from_state(game: dict[str, Any]) -> Transcript:
    transcript = _at_abstract_play(_part(game, "game", str), _part(game, "variants", list))
    positions = _part(game, "stack", list)[1:]
    moves = [_move(p.get("lastmove") if isinstance(p, dict) else None) for p in positions]
    return _played(transcript, moves, _part(game, "winner", list))


def _from_moves(game: dict[str, Any]) -> Transcript:
    transcript = Transcript(game=_game(_part(game, "game", str)) or None)
    size = game.get("size")
    is_digits = isinstance(size, str) and size.isdecimal() and len(size) < 5
    transcript.size = int(str(size)) if is_digits else _part(game, "size", int) or None
    for name, key in ("PB", "black"), ("PW", "white"), ("RE", "result"):
        transcript.root.set(name, _part(game, key, str))
    return _played(transcript, _moves(game), [])


def _at_abstract_play(name: str, variants: list[Any]) -> Transcript:
    if not name:
        raise BadInput("the JSON does not name its game")
    game = _game(name)
    transcript = Transcript(game=game, lettering=ABSTRACT_PLAY, names_starters=False)
    transcript.size = SIZES_AT_ABSTRACT_PLAY.get(game)
    for variant in variants:
        text = variant.strip().lower()[:40] if isinstance(variant, str) else "?"
        if size := _SIZE.fullmatch(text):
            transcript.size = int(size[1] or size[2])
        elif game in SIZES_AT_ABSTRACT_PLAY and not _USUAL_VARIANT.fullmatch(text):
            raise BadInput(f"this is a record of the variant {text!r}, whose rules are not ours")
    return transcript


def _game(name: str) -> str:
    return game_called(name) or name.strip().lower()[:30]


def _moves(game: dict[str, Any]) -> list[str]:
    """They may stand in rounds, of which the last may have an empty place."""
    rounds = (item if isinstance(item, list) else [item] for item in _part(game, "moves", list))
    moves = [move for one_round in rounds for move in one_round]
    while moves and moves[-1] in (None, ""):
        moves.pop()
    return [_move(move.get("move") if isinstance(move, dict) else move) for move in moves]


def _move(move: Any) -> str:
    if not isinstance(move, str) or not move.strip():
        raise BadInput("the JSON has a move that is missing, or is not text")
    return action(move) or squeezed(move)


def _played(transcript: Transcript, moves: list[str], winners: list[Any]) -> Transcript:
    if len(moves) > MAX_MOVES:
        raise BadInput(f"the JSON has more than {MAX_MOVES:,} moves")
    root = last = transcript.root
    if moves and moves[-1] in _ENDINGS:
        root.set("RE", _ENDINGS[moves.pop()])
    for move in moves:
        last = last.add(Node(move))
    if winners in ([1], [2]):
        winner = "black" if winners == [1] else "white"
        root.set("RE", f"{winner[0].upper()}+")
        if last.move in LOSSES:  # A player may resign out of turn.
            last.colour = other_colour(winner)
    return transcript


def _part(whole: dict[str, Any], key: str, kind: type[Kind]) -> Kind:
    """It is empty where it is absent."""
    part = whole.get(key)
    if part is not None and not isinstance(part, kind):
        raise BadInput(f"in the JSON, `{key}` must be {_KINDS[kind]}")
    return kind() if part is None else part
