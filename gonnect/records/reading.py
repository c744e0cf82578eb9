"""From a file's bytes to its games, and from each to a record."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.records.formats.json_records import read_json
from gonnect.records.formats.links import read_links
from gonnect.records.formats.list_games import read_lists
from gonnect.records.formats.sgf import read_sgf
from gonnect.records.formats.sgf_charset import record_text
from gonnect.records.formats.t1 import read_t1
from gonnect.records.points import LETTERINGS
from gonnect.records.record import Record
from gonnect.records.results import sgf_result, winner_in
from gonnect.records.transcripts.guessing import best_reading
from gonnect.records.transcripts.transcript import (
    AGREEMENTS,
    LOSSES,
    MAX_BYTES,
    SWAP_KINDS,
    TOO_LARGE,
    Entry,
    Given,
    Transcript,
)

MAX_LISTED = 20_000
_SUMMARY = {"black": "PB", "white": "PW", "result": "RE", "date": "DT", "event": "EV", "name": "GN"}


def read_record(path: str | Path, **options: Any) -> Record:
    """`parse_record` for a file. Its errors name the file."""
    data = bytes_of(path, MAX_BYTES + 1)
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
    swap_kind: str | None = None,
    number: int | None = None,
) -> Record:
    """Read SGF, a move list, a link, JSON or T1, or raise `BadInput` with the cause.

    `size` serves a record that gives none. With `game`, a record of any other is refused.
    `lettering` is `standard`, `with-i` or `abstract-play`, and `swap_kind` is `sides` or `pieces`;
    by default the moves decide. `number` picks a game of a collection, from 1.
    """
    file, count, wanted = (
        File(_within_limit(data), Given(game, size, lettering, swap_kind)),
        0,
        None,
    )
    for count, entry in enumerate(file, 1):
        if count == (1 if number is None else number):
            wanted = entry
            if number is not None:
                break
    if wanted is None:
        raise BadInput(f"there is no game {number}: the file holds {count}")
    if number is not None or count == 1:
        return file.record(wanted)
    several = f"The file holds {count:,} games, and this is the first"
    others = "`gonnect analyze --number N` reads another, and `--all` every one"
    try:
        record = file.record(wanted)
    except BadInput as error:
        error.args = (f"{error}. {several}; {others}",)
        raise
    record.notices.insert(0, f"{several}; {others}.")
    return record


def list_games(data: bytes | str, game: str | None = None) -> list[dict[str, Any]]:
    """What a file says of each of its games. `game` serves to tell lists apart that name none.

    A dict for each of up to 20,000: `number`, `game` and `size` (None if it does not say), the
    count of `moves`, `black`, `white`, `result`, `date`, `event`, `name`, and a `problem` or None.
    """
    entries = [*islice(File(_within_limit(data), Given(game)), MAX_LISTED + 1)]
    if len(entries) > MAX_LISTED:
        raise BadInput(f"the file holds over {MAX_LISTED:,} games, which is too many to list")
    return [{"number": number} | _summary(entry) for number, entry in enumerate(entries, 1)]


class File:
    """Its games, found one at a time and in linear time. There is at least one, or `BadInput`."""

    def __init__(self, data: bytes | str, given: Given) -> None:
        for name, known in ("lettering", LETTERINGS), ("swap_kind", SWAP_KINDS):
            if (value := getattr(given, name)) not in (None, *known):
                raise BadInput(f"{name} is {' or '.join(known)}, not {value!r}")
        text, guess = (data, None) if isinstance(data, str) else record_text(data)
        self._text, self._given = text.replace("\ufeff", "").rstrip("\0\x1a"), given
        said = f"The text's encoding is not given; it was read as {guess}."
        self._notices = [said] if guess else []

    def __iter__(self) -> Iterator[Entry]:
        text = self._text
        if not text or text.isspace():
            raise BadInput("the record is empty")
        for read in _refuse_binary, read_json, read_sgf, read_t1, read_links:
            if first := next(entries := read(text), None):
                return chain([first], entries)
        return read_lists(text, self._given)

    def record(self, entry: Entry) -> Record:
        record = best_reading(_transcribe(entry), self._given)
        record.notices[:0] = self._notices
        return record


def bytes_of(path: str | Path, most: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def _within_limit(data: bytes | str) -> bytes | str:
    start = data[: MAX_BYTES + 1]
    if len(start.encode(errors="replace") if isinstance(start, str) else start) > MAX_BYTES:
        raise BadInput(f"{TOO_LARGE}; `gonnect analyze --all` reads larger collections")
    return data


def _refuse_binary(text: str) -> Iterator[Entry]:
    if "\0" in text.partition("[")[0]:  # A picture may hold what looks like the start of SGF.
        raise BadInput("it is not a text file, so neither SGF nor a list of moves")
    return iter(())


def _summary(entry: Entry) -> dict[str, Any]:
    try:
        transcript, problem = _transcribe(entry), None
    except BadInput as error:
        transcript, problem = Transcript(), str(error)
    moves = sum(node.move not in (None, *LOSSES) for node in transcript.root.line())
    return (
        {"game": transcript.game, "size": transcript.size, "moves": moves}
        | {key: transcript.root.text(name) for key, name in _SUMMARY.items()}
        | {"problem": problem}
    )


def _transcribe(entry: Entry) -> Transcript:
    """With its result in SGF's spelling, such as `B+` for Little Golem's `B`."""
    root = (transcript := entry.transcribe()).root
    written = root.fact("RE")
    if written and not winner_in(written) and winner_in(result := sgf_result(written)):
        root.set_fact("RE", result)
    last = next((node for node in reversed(root.line()) if node.move), root)
    if agreed := AGREEMENTS.get(last.move or ""):
        last.move = last.colour = None
        root.set_fact("RE", written or agreed)
    return transcript
