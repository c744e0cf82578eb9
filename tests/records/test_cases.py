"""The cases of `cases.json`, which any other reader and writer of records can be held to.

Each has a `format`, a `name`, the `text`, and perhaps `options` for `parse_record`. The other keys
are what must come of it, and any may be absent:

refused   a part of the message; beside it, `game` says which game's reader refuses it
game, size, swap, start, black, white, result
moves     of the main line, with spaces between
notices   how many
games     how many the text holds
nodes     as in `to_json`, each [parent, move, colour, properties], then "problem" if it has one
sgf       what is written, but for its line breaks
"""

import json
import re
from pathlib import Path

import pytest

from gonnect import BadInput
from gonnect.records import from_json, list_games, parse_record, to_json, to_sgf

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
REFUSED = [pytest.param(case, id=case["name"]) for case in CASES if "refused" in case]
READ = [pytest.param(case, id=case["name"]) for case in CASES if "refused" not in case]


def read(case):
    return parse_record(case["text"].encode(), **case.get("options", {}))


@pytest.mark.parametrize("case", REFUSED)
def test_it_is_refused_with_the_cause(case):
    with pytest.raises(BadInput, match=re.escape(case["refused"])):
        read(case)


@pytest.mark.parametrize("case", READ)
def test_it_is_read(case):
    record = read(case)
    tree = to_json(record)
    found = case | tree
    found |= {"black": record.black, "white": record.white, "notices": len(record.notices)}
    found["games"] = len(list_games(case["text"]))
    found["result"] = tree["nodes"][0]["properties"].get("RE", [None])[0]
    found |= {"moves": " ".join(record.board.moves), "sgf": to_sgf(record).replace("\n", "")}
    found["nodes"] = [
        [n["parent"], n["move"], n["colour"], n["properties"], *["problem"] * bool(n["problem"])]
        for n in tree["nodes"]
    ]
    assert {key: found[key] for key in case} == case


@pytest.mark.parametrize("case", READ)
def test_it_is_the_same_after_saving_as_sgf_or_json(case):
    record = read(case)
    text = to_sgf(record)
    for back in parse_record(text), from_json(json.loads(json.dumps(to_json(record)))):
        assert (back.board.moves, back.board.turn) == (record.board.moves, record.board.turn)
        assert to_sgf(back) == text
