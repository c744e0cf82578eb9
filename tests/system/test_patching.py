import os
from types import SimpleNamespace

import pytest

from gonnect.system.patching import environment, patched


def test_what_is_patched_is_put_back_even_after_an_error(monkeypatch):
    owner = SimpleNamespace(old=1)
    monkeypatch.setenv("GONNECT_OLD", "1")
    with (
        pytest.raises(ZeroDivisionError),
        patched(owner, "old", 2),
        patched(owner, "new", 3),
        environment(GONNECT_OLD="2", GONNECT_NEW="3"),
    ):
        assert (vars(owner), os.environ["GONNECT_NEW"]) == ({"old": 2, "new": 3}, "3")
        raise ZeroDivisionError
    assert (vars(owner), os.environ["GONNECT_OLD"]) == ({"old": 1}, "1")
    assert "GONNECT_NEW" not in os.environ
