"""From a record's bytes to its text. In Shift-JIS half a character can look like `\\` or `]`."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DECLARED = re.compile(rb"(?<![A-Z])CA\s{0,9}\[\s{0,9}([\w.-]{1,30})\s{0,9}\]")
_CHARACTER_SETS = re.compile(r"big5|cp\d|euc|gb|iso|koi8|mac-|shift_jis|tis")
# Editors declare these, and then write the characters that Windows adds to them.
_SUPERSETS = {
    **{"shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950", "iso8859-1": "cp1252"},
    **{"gb2312": "gb18030", "gbk": "gb18030"},
}
# How each encoding writes its everyday characters. Korean's are among China's, so it comes first.
_EVERYDAY = {
    "cp932": re.compile(rb"[\x81-\x83\x88-\x98].", re.DOTALL),
    "cp949": re.compile(rb"[\xb0-\xc8][\xa1-\xfe]"),
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "euc_jp": re.compile(rb"[\xa1\xa4\xa5\xb0-\xcf][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1\xa4-\xc6].", re.DOTALL),
}
_FOREIGN_WORD = re.compile(r"[^\x00-\x7f]{2,1000}")


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the encoding's name if it had to be guessed."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace"), None
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace"), None
    if b"\x1b$" not in data:  # ISO 2022 would pass for ASCII.
        with suppress(UnicodeDecodeError):  # Files are often saved again under their old CA.
            return data.decode(), None
    if declared := _declared(data):
        return data.decode(declared, "replace"), None
    if _is_damaged_utf8(data):
        return data.decode(errors="replace"), None
    likeliest = max(_EVERYDAY, key=lambda encoding: _plausibility(data, encoding))
    guess = likeliest if _plausibility(data, likeliest) > 0.5 else "cp1252"
    return data.decode(guess, "replace"), guess


def _declared(data: bytes) -> str | None:
    found = _DECLARED.search(data)
    try:
        name = codecs.lookup(found[1].decode()).name if found else ""
    except LookupError:
        return None
    return _SUPERSETS.get(name, name) if _CHARACTER_SETS.match(name) else None


def _is_damaged_utf8(data: bytes) -> bool:
    """Some servers cut a long name or comment in the middle of a character."""
    text = data.decode(errors="replace")
    return 10 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))


def _plausibility(data: bytes, encoding: str) -> float:
    try:
        found = _FOREIGN_WORD.findall(data.decode(encoding))
    except UnicodeDecodeError:
        return 0
    characters = "".join(found)[:1000]
    everyday = sum(
        bool(_EVERYDAY[encoding].fullmatch(c.encode(encoding, "replace"))) for c in characters
    )
    return everyday / max(len(characters), 1)
