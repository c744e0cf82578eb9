"""From a file's bytes to a record: its encoding, its format, its game and its lettering."""

from pathlib import Path
from string import ascii_uppercase
from typing import Any

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import Game, load_game
from gonnect.games.registry import DEFAULT_GAME, game_names
from gonnect.records.encodings import decode
from gonnect.records.move_list import read_move_list
from gonnect.records.play_through import play_through
from gonnect.records.points import LETTERINGS, STANDARD, WITH_I, Points, column_of
from gonnect.records.record import Record
from gonnect.records.sgf_reader import is_sgf, read_sgf
from gonnect.records.transcript import Transcript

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
    """Read SGF or a move list, or raise `BadInput` with the cause.

    `size` serves a record that gives none. With `game`, a record of any other is refused.
    `lettering` is `standard` or `with-i`; by default the moves decide. `number` picks a game of a
    collection, from 1.
    """
    if len(data) > MAX_BYTES or (isinstance(data, str) and _byte_count(data) > MAX_BYTES):
        raise BadInput(f"the record is over {MAX_BYTES // 1_000_000} MB, which is the limit")
    if lettering not in (None, *LETTERINGS):
        raise BadInput(f"lettering is {' or '.join(LETTERINGS)}, not {lettering!r}")
    text, guess = (data, None) if isinstance(data, str) else decode(data)
    transcript = _transcribe(text.replace("\ufeff", "").rstrip("\0\x1a"), number)
    if guess:
        transcript.notices.append(f"The text's encoding is not given; it was read as {guess}.")
    played = _game(transcript, game, size)
    if transcript.is_from_little_golem:
        return play_through(transcript, Points(played, counts_from_rim=True))
    if lettering:
        return play_through(transcript, Points(played, lettering))
    return _in_either_lettering(transcript, played)


def _byte_count(text: str) -> int:
    return len(text.encode(errors="replace"))


def _transcribe(text: str, number: int | None) -> Transcript:
    if not text.strip():
        raise BadInput("the record is empty")
    if is_sgf(text):
        return read_sgf(text, number)
    if "\0" in text:
        raise BadInput("it is not a text file, so neither SGF nor a list of moves")
    if number not in (None, 1):
        raise BadInput(f"there is no game {number}: a move list holds one")
    return read_move_list(text)


def _game(transcript: Transcript, wanted: str | None, size: int | None) -> Game:
    name = transcript.game
    if name and name not in ([wanted.lower()] if wanted else game_names()):
        ours = " or ".join(map(str.title, [wanted] if wanted else game_names()))
        shown = name if name.replace(" ", "").isalpha() else repr(name)
        raise BadInput(f"this is a record of {shown[0].upper()}{shown[1:]}, not of {ours}")
    given = next((s for s in (transcript.size, size) if s is not None), None)
    game = load_game(
        name or wanted or DEFAULT_GAME, transcript.usual_size if given is None else given
    )
    if given is None:
        transcript.notices.append(f"The record gives no board size, so it is taken as {game.size}.")
    return game


def _in_either_lettering(transcript: Transcript, game: Game) -> Record:
    """Abstract Play's columns include I, so that every letter after H means another column."""
    plain, own = ascii_uppercase[: game.shape[1]], "".join(game.column_names)
    used = {column_of(step.move) or "" for step in transcript.steps} - {""}
    if all(own.find(letter) == plain.find(letter) for letter in used):
        return play_through(transcript, Points(game))
    has_i = "I" in used
    first, second = (_attempt(transcript, Points(game, name)) for name in (STANDARD, WITH_I))
    if isinstance(first, Record):
        if isinstance(second, Record):
            first.notices.append(
                "The columns were read as skipping I. If they include it, as at Abstract Play, "
                "use `gonnect analyze --lettering with-i`."
            )
        return first
    if isinstance(second, IllegalMove):
        raise second if has_i else first
    why = "the moves have an I" if has_i else f"skipping it fails at {first}"
    second.notices.append(f"The columns were read as including I, as at Abstract Play: {why}.")
    return second


def _attempt(transcript: Transcript, points: Points) -> Record | IllegalMove:
    try:
        return play_through(transcript, points)
    except IllegalMove as refusal:
        return refusal
