import copy
import pickle
from collections import Counter

import pytest
from sgfmill import sgf_grammar

from gonnect import BadInput
from gonnect.records import from_json, list_games, parse_record, to_json, to_sgf
from gonnect.records.views import Variation

TREE = (
    "(;SZ[5]PB[Ann]XX[kept];B[aa]C[one]TR[aa];C[two]"
    "(;W[bb]BM[1];B[cc];W[resign])(;W[dd]C[side](;B[ee]C[deep])(;B[ae]))(;W[zz]))"
)


def body(record):
    """What is written after the root."""
    return to_sgf(record).replace("\n", "").split(";", 2)[2]


def test_the_fields_show_the_main_line_and_what_leaves_it():
    record = parse_record(TREE)
    assert (record.comments, record.marks) == ({1: "one\ntwo"}, {2: "mistake"})
    assert record.variations == {1: [Variation(("D2", "E1"), "side")]}


def test_a_changed_field_is_written_and_the_rest_stays():
    record = parse_record(TREE)
    record.black, record.comments, record.marks = "Cy", {1: "new"}, {3: "doubtful"}
    record.variations[1] = [Variation(("E5",)), record.variations[1][0]._replace(comment="same")]
    assert "PB[Cy]" in to_sgf(record) and "XX[kept]" in to_sgf(record)
    assert body(record) == (
        "B[aa]C[new]TR[aa];(;W[bb];B[cc]DO[];N[resign])"
        "(;W[zz])(;W[ea])(;C[same]W[dd](;B[ee]C[deep])(;B[ae])))"
    )


def test_the_main_line_is_always_the_boards():
    record = parse_record(TREE)
    record.board.play("E5")
    assert ";B[cc];W[ea])(" in body(record)
    for _ in range(3):
        record.board.undo()
    assert body(record).startswith("B[aa]C[one]TR[aa];C[two](;)(;C[side]W[dd]")
    record.board = parse_record("(;SZ[7];B[gg])").board
    assert (body(record), record.black, "XX" in to_sgf(record)) == ("B[gg])", "Ann", False)


def test_the_views_show_what_is_done_to_the_tree():
    record = parse_record(TREE)
    record.root.set("PW", "Bo")
    record.root.line()[-2].comment = "last"
    record.board.copy().play("E5")
    del record.comments[1]
    assert (record.white, record.comments, len(record.board.moves)) == ("Bo", {3: "last"}, 3)
    with pytest.raises(BadInput, match="no place 4"):
        record.comments[4] = "after the end"


def test_a_deep_record_can_be_copied_and_pickled():
    record = parse_record("(;SZ[5]" + ";C[x]" * 1500 + ")")
    for other in copy.deepcopy(record), pickle.loads(pickle.dumps(record)):
        assert to_sgf(other).count("C[x]") == 1500


def shape(text):
    """How many nodes have each number of children, and how many have each property."""
    found, waiting = Counter(), [sgf_grammar.parse_sgf_game(text)]
    while waiting:
        tree = waiting.pop()
        waiting += tree.children
        found.update([1] * (len(tree.sequence) - 1) + [len(tree.children)])
        found.update(name for node in tree.sequence for name in node)
    return {key: n for key, n in found.items() if key not in ("FF", "CA", "AP", "GM", "RU")}


@pytest.mark.parametrize("name", ["sgf/ff4_ex", "sgf/ogs", "faults/annotated"])
def test_editors_files_keep_every_node_and_property(shared_data, name):
    data = (shared_data / f"{name}.sgf").read_bytes()
    assert shape(to_sgf(parse_record(data)).encode()) == shape(data)


def test_the_games_of_a_file_are_listed_even_beside_a_bad_one():
    games = list_games(b"(;SZ[9:7])(;GM[11]SZ[5]PW[Bo]RE[W]DT[2030-02-03];B[a1];W[b1];B[resign])")
    assert "one whole number" in games[0]["problem"]
    assert games[1] == {
        **{"number": 2, "game": "hex", "size": 5, "moves": 2, "black": "", "white": "Bo"},
        **{"result": "W+", "date": "2030-02-03", "event": "", "name": "", "problem": None},
    }


def test_neither_a_tree_nor_a_record_chooses_code_to_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("raise SystemExit")
    with pytest.raises(BadInput, match="no game"):
        from_json({"game": "mine.py", "size": 5, "swap": True, "nodes": [{"parent": None}]})
    for text in (
        "(;GM[mine.py])",
        '{"game": "mine.py", "moves": []}',
        "www.a.b/#game=mine.py&moves=",
    ):
        with pytest.raises(BadInput, match="a record of"):
            parse_record(text)


def test_a_tree_can_be_edited_as_json():
    tree = to_json(parse_record("(;SZ[5];B[aa])"))
    tree["nodes"] += [{"parent": 0, "move": "B2", "colour": "black", "properties": {"CR": ["C3"]}}]
    assert body(from_json(tree)) == "B[aa])(;B[bd]CR[cc]))"


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"parent": 1}, "earlier node"),
        ({"parent": 0, "move": "A1"}, "with the colour"),
        ({"parent": 0, "move": "A1", "colour": "white", "properties": {"C]": ["x"]}}, "capitals"),
        ({"parent": 0, "properties": {"C": "x"}}, "list of texts"),
        ({"parent": 0, "move": "Z9", "colour": "black"}, "move 1: Z9 is not on a board"),
        ("A1", "must be an object"),
    ],
)
def test_a_faulty_tree_is_refused(node, cause):
    with pytest.raises(BadInput, match=cause):
        from_json({"game": "hex", "size": 5, "swap": True, "nodes": [{"parent": None}, node]})
