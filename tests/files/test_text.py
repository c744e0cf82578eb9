import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gonnect.files.text import decoded


@given(st.text(st.sampled_from("a1 [\n\x1b$§¶Ã©é\u200b碁Ｇ😀")))
@example("a\u200bb $§¶±é")
@example("# coding=latin1 é")
def test_valid_utf8_stays_utf8(text):
    assert decoded(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["size: 9\n", '{"a": "Zoë 碁"}\r\n' * 400], ids=["short", "long"])
def test_unicode_is_read_with_or_without_its_mark(text, encoding):
    assert decoded(text.encode(encoding)) == text


def test_a_block_of_nuls_that_a_crash_left_spoils_no_other_line():
    text = '{"a": 1}\n' + "\0" * 4097 + '\n{"a": 2}\n'
    assert decoded(text.encode()) == text
