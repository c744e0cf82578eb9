import pytest

from gonnect.games import registry


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Writes a file in the working folder. The games that a test names are forgotten after it."""
    monkeypatch.setattr(registry, "_from_files", {})
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write
