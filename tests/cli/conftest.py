import json

import pytest


@pytest.fixture
def rate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def rated(*arguments):
        brief = "--results", "results.jsonl", "--precision", 200, "--baseline", "random"
        status, out, err = cli("rate", *brief, "--size", 4, "--seed", 1, "--json", *arguments)
        return json.loads(out) if status == 0 else (status, err)

    return rated
