"""Reading and writing games: SGF and move lists."""

from gonnect.records.reading import MAX_BYTES, parse_record, read_record
from gonnect.records.record import Record
from gonnect.records.sgf_writer import to_sgf

__all__ = ["MAX_BYTES", "Record", "parse_record", "read_record", "to_sgf"]
