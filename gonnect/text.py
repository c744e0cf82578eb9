"""From bytes to text. charset-normalizer finds the readings, and ranks them."""

import math
from collections.abc import Callable, Sequence

from charset_normalizer import CharsetMatch, from_bytes

UNICODE = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
LEGACY = ("cp1252", "cp932", "euc_jp", "gb18030", "cp950", "cp949")


def decoded(data: bytes) -> str:
    return str(best_reading(data))


def best_reading(
    data: bytes, legacy: Sequence[str] = LEGACY, flaws: Callable[[str], int] = lambda text: 0
) -> CharsetMatch:
    """Valid UTF-8 is UTF-8. Otherwise the likeliest of the readings with the fewest `flaws`."""
    encodings = [*UNICODE, *legacy, "latin_1"]  # The last reads any bytes at all.
    readings = from_bytes(
        data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )

    def rank(reading: CharsetMatch) -> tuple[bool, bool, int]:
        text = str(reading)  # UTF-16 without its mark can be valid UTF-8, but has a NUL at once.
        return "\0" in text[:2], "utf_8" not in reading.could_be_from_charset, flaws(text)

    return min(readings, key=rank)
