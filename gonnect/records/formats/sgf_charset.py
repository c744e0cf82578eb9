"""SGF's `CA`. It matters to the moves: half of a Shift-JIS character can look like `\\` or `]`."""

import re

from chardet.registry import lookup_encoding

from gonnect.files.text import LEGACY, UNICODE, encoding_of

_DECLARED = re.compile(rb"(?<![A-Z])CA\s{0,9}\[\s{0,9}([\w.-]{1,30})\s{0,9}\]")
# Editors declare these, and then write the characters that Windows adds to them.
_SUPERSETS = {"shift_jis_2004": "cp932", "euc_kr": "cp949", "iso8859-1": "cp1252"}


def record_text(data: bytes) -> tuple[str, str | None]:
    """The text, and the encoding's name if it had to be guessed."""
    found = _DECLARED.search(data)
    declared = lookup_encoding(found[1].decode()) if found else None
    encoding = encoding_of(data, [_SUPERSETS.get(declared, declared)] if declared else LEGACY)
    is_guess = not declared and encoding not in ("ascii", *UNICODE)
    return data.decode(encoding, "replace"), encoding if is_guess else None
