"""From a file's bytes to a record: its format, its game and its lettering."""

from pathlib import Path
from typing import Any

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import Game, load_game
from gonnect.games.registry import DEFAULT_GAME, game_names, name_of
from gonnect.records.formats.json_records import read_json
from gonnect.records.formats.links import read_links
from gonnect.records.formats.move_list import read_move_list
from gonnect.records.formats.sgf import read_sgf
from gonnect.records.formats.sgf_charset import record_text
from gonnect.records.points import ABSTRACT_PLAY, LETTERINGS, STANDARD, Points, has_letterings
from gonnect.records.record import Record
from gonnect.records.results import sgf_result, winner_in
from gonnect.records.transcripts.play_through import play_through
from gonnect.records.transcripts.transcript import LOSSES, Entry, Transcript

MAX_BYTES = 5_000_000


def read_record(path: str | Path, **options: Any) -> Record:
    """`parse_record` for a file. Its errors name the file."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    try:
        return parse_record(data, **options)
    except BadInput as error:
        error.args = (f"{path}: {error}",)
        raise


def parse_record(
    data: bytes | str,
    *,
    size: int | None = None,
    game: str | None = None,
    lettering: str | None = None,
    number: int | None = None,
) -> Record:
    """Read SGF, a move list, a link or JSON, or raise `BadInput` with the cause.

    `size` serves a record that gives none. With `game`, a record of any other is refused.
    `lettering` is `standard`, `with-i` or `abstract-play`; by default the moves decide. `number`
    picks a game of a collection, from 1.
    """
    if lettering not in (None, *LETTERINGS):
        raise BadInput(f"lettering is {' or '.join(LETTERINGS)}, not {lettering!r}")
    entries, notices = _entries(data, game, size)
    if not 1 <= (1 if number is None else number) <= len(entries):
        raise BadInput(f"there is no game {number}: the file holds {len(entries)}")
    if number is None and len(entries) > 1:
        notices.append(
            f"The file holds {len(entries)} games, and this is the first; "
            "`gonnect analyze --number N` reads another."
        )
    transcript = _transcribe(entries[(number or 1) - 1])
    transcript.notices[:0] = notices
    played = _game(transcript, game, size)
    if not has_letterings(played):
        return _in_our_lettering(transcript, played, lettering)
    if settled := transcript.lettering or lettering:
        return play_through(transcript, Points(played, settled))
    return _in_either_lettering(transcript, played)


def list_games(data: bytes | str) -> list[dict[str, Any]]:
    """What a file says of each of its games. None of them is played through."""
    return [{"number": n} | _summary(entry) for n, entry in enumerate(_entries(data)[0], 1)]


def _summary(entry: Entry) -> dict[str, Any]:
    try:
        transcript, problem = _transcribe(entry), None
    except BadInput as error:
        transcript, problem = Transcript(), str(error)
    facts = {
        "black": "PB",
        "white": "PW",
        "result": "RE",
        "date": "DT",
        "event": "EV",
        "name": "GN",
    }
    moves = sum(node.move not in (None, *LOSSES) for node in transcript.root.line())
    return (
        {"game": transcript.game, "size": transcript.size, "moves": moves}
        | {key: transcript.root.text(name) for key, name in facts.items()}
        | {"problem": problem}
    )


def _entries(
    data: bytes | str, game: str | None = None, size: int | None = None
) -> tuple[list[Entry], list[str]]:
    """The file's games, and a notice if its encoding is a guess."""
    if len(data) > MAX_BYTES or (isinstance(data, str) and _byte_count(data) > MAX_BYTES):
        raise BadInput(f"the record is over {MAX_BYTES // 1_000_000} MB, which is the limit")
    text, guess = (data, None) if isinstance(data, str) else record_text(data)
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if not text.strip():
        raise BadInput("the record is empty")
    entries = read_json(text) or read_sgf(text)
    if not entries and "\0" in text:
        raise BadInput("it is not a text file, so neither SGF nor a list of moves")
    notices = [f"The text's encoding is not given; it was read as {guess}."] if guess else []
    return entries or read_links(text) or read_move_list(text, game, size), notices


def _byte_count(text: str) -> int:
    return len(text.encode(errors="replace"))


def _transcribe(entry: Entry) -> Transcript:
    """With a win in SGF's spelling, such as `B+` for Little Golem's `B`."""
    transcript = entry()
    for node in transcript.root.line():
        written = node.text("RE")
        if written and not winner_in(written) and winner_in(result := sgf_result(written)):
            node.set("RE", result)
    return transcript


def _game(transcript: Transcript, wanted: str | None, size: int | None) -> Game:
    name, wanted = transcript.game, wanted and name_of(wanted)
    if name and name not in ([wanted] if wanted else game_names()):
        ours = _title(wanted) if wanted else f"{_title(DEFAULT_GAME)} or any game of ours"
        raise BadInput(f"this is a record of {_title(name)}, not of {ours}")
    given = next((s for s in (transcript.size, size) if s is not None), None)
    game = load_game(
        name or wanted or DEFAULT_GAME, transcript.usual_size if given is None else given
    )
    if given is None:
        transcript.notices.append(f"The record gives no board size, so it is taken as {game.size}.")
    if not name and (others := sorted(transcript.mentioned - {game.name})):
        transcript.notices.append(
            f"The record is read as {game.title}. If its title means the game {others[0]}, "
            f"begin it with the line `Game: {others[0]}`."
        )
    return game


def _title(name: str) -> str:
    if name in game_names():
        return load_game(name).title
    shown = name if name.replace(" ", "").isalpha() else repr(name)
    return shown[0].upper() + shown[1:]


def _in_our_lettering(transcript: Transcript, game: Game, lettering: str | None) -> Record:
    """Another site's names may be legal moves here, and yet make another game."""
    if ABSTRACT_PLAY in (lettering, None if transcript.is_sgf else transcript.lettering):
        raise BadInput(f"Abstract Play's names for the points of {game.title} are not read")
    return play_through(transcript, Points(game))


def _in_either_lettering(transcript: Transcript, game: Game) -> Record:
    """A list does not say whether its points are named as ours are, or as at Abstract Play."""
    ours, theirs = Points(game, STANDARD), Points(game, ABSTRACT_PLAY)
    moves = {node.move for node in transcript.root.line() if node.move}
    is_same = all(ours.name_or_text(move) == theirs.name_or_text(move) for move in moves)
    if is_same or (transcript.is_sgf and game.is_hexagonal):
        return play_through(transcript, ours)
    first, second = _attempt(transcript, ours), _attempt(transcript, theirs)
    has_i = not game.is_hexagonal and any(m[0] == "i" and m[1:].isdecimal() for m in moves)
    how, option = "columns were read as including I", "with-i"
    if game.is_hexagonal:
        how, option = "cells were read as numbered along each line", ABSTRACT_PLAY
    if isinstance(second, IllegalMove):
        if isinstance(first, Record):
            return first
        raise second if has_i else first
    if isinstance(first, IllegalMove):
        why = "the moves have an I" if has_i else f"our own lettering fails at {first}"
    elif second.board.is_over and not first.board.is_over and not moves & LOSSES.keys():
        why = "only so do they end the game. If not, use `gonnect analyze --lettering standard`"
    else:
        first.notices.append(
            "The points were read in our own lettering. They also fit Abstract Play's: for that, "
            f"use `gonnect analyze --lettering {option}`."
        )
        return first
    second.notices.append(f"The {how}, as at Abstract Play: {why}.")
    return second


def _attempt(transcript: Transcript, points: Points) -> Record | IllegalMove:
    try:
        return play_through(transcript, points)
    except IllegalMove as refusal:
        return refusal
