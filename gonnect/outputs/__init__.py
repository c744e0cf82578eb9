"""Writing the files that a user names, so that a slip of the hand destroys nothing.

An output replaces only a file of its own kind: never a read-only one, nor a part of a run. It is
written through links, and into pipes and devices.
"""

from gonnect.outputs.kinds import BOT_FILE, Kind, head
from gonnect.outputs.writing import check_output, is_stream, output_folder, write_new, write_output

__all__ = [
    "BOT_FILE",
    "Kind",
    "check_output",
    "head",
    "is_stream",
    "output_folder",
    "write_new",
    "write_output",
]
