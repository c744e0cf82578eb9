"""Many records: the games of some files and folders, of which the bad ones are passed over."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.files.text import printable
from gonnect.games import Board, Game
from gonnect.records import Record
from gonnect.records.reading import File, bytes_of
from gonnect.records.transcripts.transcript import Entry, Given, damaged

MAX_FILE_BYTES = 250_000_000
MOST_NAMED = 100  # Of the games that are passed over.
STANDARD_INPUT = Path("-")
_PARTICULARS = re.compile(
    r"(?:\b(?:move|Line|at) |\()\d.*| '.*"
)  # They make no new kind of notice.

Item = TypeVar("Item")


class Place(NamedTuple):
    file: Path
    number: int | None = None
    """None for the only game of its file."""
    line: int | None = None

    def __str__(self) -> str:
        if self.line:
            return f"{self.file}, line {self.line}"
        return f"{self.file}, game {self.number}" if self.number else str(self.file)


class Collection:
    """A folder stands for all of the files below it but the hidden ones, in the order of names."""

    def __init__(self, paths: Iterable[str | Path], warn: Callable[[str], None]) -> None:
        self._paths, self._warn = [home_expanded(path) for path in paths], warn
        self.files = [file for path in self._paths for file in _files_in(path)]
        self.passed_over = 0
        self._notices: dict[str, str] = {}  # The first of each kind.
        self._counts: Counter[str] = Counter()

    def read(self, take: Callable[[Record], Item], **given: Any) -> Iterator[tuple[Place, Item]]:
        """What `take` makes of each game, which it may refuse with `BadInput`."""
        is_empty = True
        for path in self.files:
            for place, record, item in self._items(path, take, Given(**given)):
                is_empty = False
                self._keep_notices(place, record)
                yield place, item
        if is_empty:
            raise BadInput(f"there is no usable record in {', '.join(map(str, self._paths))}")

    def tell(self, used: int) -> None:
        """Each kind of notice once, with a count; and how many games were passed over."""
        for kind, notice in self._notices.items():
            count = self._counts[kind]
            self._warn(printable(f"{notice} ({count:,} records in all.)" if count > 1 else notice))
        if self.passed_over:
            self._warn(f"Read {used:,} record(s), and passed over {self.passed_over:,}.")

    def pass_over(self, place: Place, reason: BadInput) -> None:
        self.passed_over += 1
        if self.passed_over <= MOST_NAMED:
            self._warn(printable(f"Passed over {place}: {reason}."))

    def _items(
        self, path: Path, take: Callable[[Record], Item], given: Given
    ) -> Iterator[tuple[Place, Record, Item]]:
        try:
            entries = iter(file := File(_bytes(path), given))
            entry, number = next(entries, None), 1
        except BadInput as error:
            self.pass_over(Place(path), error)
            return
        while entry:
            following = _next(entries)
            line = entry.line if given.per_line else None
            place = Place(path, number if following or number > 1 else None, line)
            try:
                item = take(record := file.record(entry))
            except BadInput as error:
                self.pass_over(place, error)
            else:
                yield place, record, item
            entry, number = following, number + 1

    def _keep_notices(self, place: Place, record: Record) -> None:
        kinds = {_PARTICULARS.sub("", notice): notice for notice in record.notices}
        for kind, notice in kinds.items():
            self._counts[kind] += 1
            self._notices.setdefault(kind, f"{place}: {notice}")


def board_of(record: Record, game: Game) -> Board:
    """Refuse a record of another size."""
    if record.board.size != game.size:
        raise BadInput(f"it is of size {record.board.size}, not {game.size}")
    return record.board.copy()


def _next(entries: Iterator[Entry]) -> Entry | None:
    """If the rest of a file cannot be split, that counts as one bad game."""
    try:
        return next(entries, None)
    except BadInput as error:
        return damaged(str(error))


def _bytes(path: Path) -> bytes:
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    else:
        data = bytes_of(path, MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"it is over {MAX_FILE_BYTES // 1_000_000} MB, which is the limit; split it")
    return data


def _files_in(path: Path) -> list[Path]:
    try:
        if not path.exists() and path != STANDARD_INPUT:
            raise BadInput(f"there is no file or folder {path}")
        if not path.is_dir():
            return [path]
        below = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        return sorted(path / f for f in below if not any(p.startswith(".") for p in f.parts))
    except OSError as error:
        raise BadInput(f"cannot read {str(path)[:200]}: {error.strerror}") from None
