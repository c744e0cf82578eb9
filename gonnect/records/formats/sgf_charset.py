"""What SGF itself says of its encoding: by `CA`, and by brackets that must pair.

In Shift-JIS, GB and Big5, half of a character can look like `\\` or `]`.
"""

import re

from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import iana_name

from gonnect.text import LEGACY, UNICODE, best_reading

_DECLARED = re.compile(rb"(?<![A-Z])CA\s{0,9}\[\s{0,9}([\w.-]{1,30})\s{0,9}\]")
# Editors declare these, and then write the characters that Windows adds to them.
_SUPERSETS = {
    **{"shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950", "latin_1": "cp1252"},
    **{"gb2312": "gb18030", "gbk": "gb18030"},
}
# In a short file, the library takes one chance pair of bytes as proof of an East Asian encoding.
_PADDING = b" " * 256
_UNPAIRED = re.compile(
    r"[^\x00-\x7f](?:\\\])?[\s;()]*+(?:[A-Z]{1,64}+\[|\Z)"  # A value that does not end,
    r"|(?<!\\)\](?!\s*+(?:[;()\[]|[A-Za-z]{1,64}+\s*+\[|\Z))"  # or one that ends too soon.
)


def record_text(data: bytes) -> tuple[str, str | None]:
    """The text, and the encoding's name if it had to be guessed."""
    declared = _declared(data)
    padded = data if b"\0" in data else data + _PADDING  # UTF-16 and UTF-32 have wider spaces.
    reading = best_reading(padded, declared or LEGACY, lambda text: len(_UNPAIRED.findall(text)))
    is_guess = set(reading.could_be_from_charset).isdisjoint([*UNICODE, *declared])
    return str(reading), reading.encoding if is_guess else None


def _declared(data: bytes) -> list[str]:
    found = _DECLARED.search(data)
    try:
        name = iana_name(found[1].decode()) if found else "ascii"
    except ValueError:
        return []
    return [] if name in UNICODE or name not in IANA_SUPPORTED else [_SUPERSETS.get(name, name)]
