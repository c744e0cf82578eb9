"""Reading and writing files, whatever they hold."""

from gonnect.files.paths import home_expanded
from gonnect.files.stored import check_version, json_objects
from gonnect.files.writing import PARTIAL, replace, write_atomically

__all__ = [
    "PARTIAL",
    "check_version",
    "home_expanded",
    "json_objects",
    "replace",
    "write_atomically",
]
