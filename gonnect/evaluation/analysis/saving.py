"""A review as an SGF file. It may replace an earlier review, but never a game's only record."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.review import SIGNATURE, Review, annotate
from gonnect.evaluation.collection import STANDARD_INPUT, Place
from gonnect.outputs import Kind, output_folder, write_output
from gonnect.records import Record, read_record, to_sgf


def _is_review(path: Path) -> bool:
    with suppress(BadInput):
        return SIGNATURE in read_record(path).comments.get(0, "")
    return False


REVIEW = Kind("a review", (".sgf",), _is_review)


def save_review(record: Record, review: Review, path: Path) -> None:
    write_output(path, REVIEW, to_sgf(annotate(record, review)).encode())


class ReviewFolder:
    """Each review is named after its game's file, and replaces none but an earlier review."""

    def __init__(self, path: Path, others: Iterable[Path]) -> None:
        """`others` are the files that the command reads, or writes besides."""
        self._folder = output_folder(path)
        self._taken = {str(other.resolve()).casefold() for other in others}
        self._tries: dict[str, Iterator[int]] = {}

    def save(self, record: Record, review: Review, place: Place) -> Path:
        stem = "game" if place.file == STANDARD_INPUT else place.file.stem[:50]
        stem += f"-{place.number}" if place.number else ""
        while True:
            attempt = next(self._tries.setdefault(stem, count(1)))
            path = self._folder / (f"{stem}.sgf" if attempt == 1 else f"{stem}.{attempt}.sgf")
            name = str(path.resolve()).casefold()
            if name not in self._taken and (not path.exists() or _is_review(path)):
                self._taken.add(name)
                save_review(record, review, path)
                return path
