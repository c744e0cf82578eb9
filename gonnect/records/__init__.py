"""Reading and writing games: SGF, move lists, links and JSON."""

from gonnect.records.reading import list_games, parse_record, read_record
from gonnect.records.record import Record
from gonnect.records.sgf_writer import to_sgf
from gonnect.records.transcripts.transcript import MAX_BYTES
from gonnect.records.tree_json import from_json, to_json

__all__ = [
    "MAX_BYTES",
    "Record",
    "from_json",
    "list_games",
    "parse_record",
    "read_record",
    "to_json",
    "to_sgf",
]
