"""Many records: the games of some files and folders, of which the bad ones are passed over."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sgfmill import sgf_grammar

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.files.text import printable
from gonnect.games import Board, Game
from gonnect.records import MAX_BYTES, Record, parse_record
from gonnect.records.formats.json_records import read_json
from gonnect.records.formats.sgf import read_sgf
from gonnect.records.formats.sgf_charset import record_text

Item = TypeVar("Item")


class Collection:
    """A folder stands for all of the files below it but the hidden ones, in the order of names."""

    def __init__(self, paths: Iterable[str | Path], warn: Callable[[str], None]) -> None:
        self._paths, self._warn = [home_expanded(path) for path in paths], warn
        self.files = [file for path in self._paths for file in _files_in(path)]
        self.passed_over = 0

    def read(self, take: Callable[[Record], Item], **options: Any) -> Iterator[tuple[str, Item]]:
        """Each game's name, and what `take` makes of it. That may refuse one with `BadInput`."""
        count = 0
        for file in self.files:
            for name, parse in self._games_in(file):
                try:
                    item = take(parse(**options))
                except BadInput as error:
                    self._pass_over(name, error)
                else:
                    count += 1
                    yield name, item
        if not count:
            raise BadInput(f"there is no usable record in {', '.join(map(str, self._paths))}")

    def tell(self, used: int) -> None:
        if self.passed_over:
            self._warn(f"Read {used:,} record(s), and passed over {self.passed_over:,}.")

    def _games_in(self, file: Path) -> list[tuple[str, Callable[..., Record]]]:
        try:
            parsers = parsers_of(text_of(file))
        except BadInput as error:
            self._pass_over(str(file), error)
            return []
        if len(parsers) == 1:
            return [(str(file), parsers[0])]
        return [(f"{file}, game {number}", parse) for number, parse in enumerate(parsers, 1)]

    def _pass_over(self, name: str, reason: BadInput) -> None:
        self.passed_over += 1
        self._warn(printable(f"Passed over {name}: {reason}."))


def text_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"{file} is over {MAX_BYTES // 1_000_000} MB, which is the limit")
    return record_text(data)[0].replace("\ufeff", "")


def count_games(text: str) -> int:
    """Of SGF or JSON. A list of moves, or a link, has none."""
    return len(read_json(text) or read_sgf(text))


def parsers_of(text: str) -> list[Callable[..., Record]]:
    """`parse_record` for each game. It would read all of a collection again for each one."""
    if (count := count_games(text)) < 2:
        return [partial(parse_record, text)]
    with suppress(ValueError):
        trees = sgf_grammar.parse_sgf_collection(text.encode(errors="replace"))
        if len(trees) == count:
            parts = map(sgf_grammar.serialise_game_tree, trees)
            return [partial(parse_record, part.decode()) for part in parts]
    return [partial(parse_record, text, number=number + 1) for number in range(count)]


def board_of(record: Record, game: Game) -> Board:
    """Refuse a record of another size."""
    if record.board.size != game.size:
        raise BadInput(f"it is of size {record.board.size}, not {game.size}")
    return record.board.copy()


def _files_in(path: Path) -> list[Path]:
    try:
        if not path.exists():
            raise BadInput(f"there is no file or folder {path}")
        if not path.is_dir():
            return [path]
        below = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        return sorted(path / f for f in below if not any(p.startswith(".") for p in f.parts))
    except OSError as error:
        raise BadInput(f"cannot read {str(path)[:200]}: {error.strerror}") from None
