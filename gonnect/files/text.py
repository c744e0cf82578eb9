"""From bytes to text, by chardet."""

from collections.abc import Sequence

import chardet

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY = ("cp1252", "cp932", "euc_jp", "iso2022_jp", "gb18030", "big5", "cp949")


def encoding_of(data: bytes, others: Sequence[str] = LEGACY) -> str:
    """One of `UNICODE` or of `others`. chardet names none for what holds control characters."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=["ascii", *UNICODE, *others],
        no_match_encoding=others[0],
    )
    return found["encoding"] or "utf-8"


def decoded(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def printable(text: str) -> str:
    """Without the control characters by which a file could drive the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
