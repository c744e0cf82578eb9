"""A review as an SGF file. It may replace an earlier review, but never a game's only record."""

from contextlib import suppress
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.review import SIGNATURE, Review, annotate
from gonnect.outputs import Kind, write_output
from gonnect.records import Record, read_record, to_sgf


def _is_review(path: Path) -> bool:
    with suppress(BadInput):
        return SIGNATURE in read_record(path).comments.get(0, "")
    return False


REVIEW = Kind("a review", (".sgf",), _is_review)


def save_review(record: Record, review: Review, path: Path) -> None:
    write_output(path, REVIEW, to_sgf(annotate(record, review)).encode())
