"""What holds for the record of any game."""

import json

import pytest
from sample_games import every_game, played_out, small_board

from gonnect import BadInput, Board
from gonnect.records import Record, from_json, list_games, parse_record, to_json, to_sgf

STONES = "black", "white", "grey"


def facts(board):
    start = board.initial()
    return (
        board.game,
        board.moves,
        board.swap,
        board.winner,
        start.turn,
        [*map(start.stones, STONES)],
    )


@pytest.mark.parametrize("name", every_game())
@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_comes_back_from_sgf_and_json(name, seed):
    board = played_out(name, seed)
    marked = next(step for step in reversed(board.steps) if not step.isalpha())
    record = Record(board, "Ann", "Bob", comments={2: "why"})
    record.root.properties |= {"TR": [marked], "LB": [f"{marked}:a"]}
    text = to_sgf(record)
    assert not {"AB", "AW", "AG", "PL"} & record.root.properties.keys()
    assert "no swap" not in text
    assert list_games(text)[0]["game"] == name
    plain = {"game": board.game.title, "size": board.size, "moves": board.moves}
    assert facts(parse_record(json.dumps(plain), lettering="standard").board) == facts(board)
    for back in parse_record(text), from_json(to_json(record)):
        assert (facts(back.board), back.notices) == (facts(board), [])
        assert (back.black, back.white, to_json(back)) == ("Ann", "Bob", to_json(record))


def numbered(moves, per_line):
    lines = (moves[first : first + per_line] for first in range(0, len(moves), per_line))
    return "\r\n".join(f"{n}. {' '.join(line)}" for n, line in enumerate(lines, 1))


@pytest.mark.parametrize("name", every_game())
@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_comes_back_from_a_list_however_its_turns_are_set_apart(name, seed):
    board = played_out(name, seed)
    moves, heading = board.moves, f"\ufeff{board.game.title}, size {board.size}\n\n"
    colours = [node["colour"] for node in to_json(Record(board))["nodes"][1:]]
    texts = [
        *(gap.join(moves) for gap in (" ", "\n", "; ")),
        *(numbered(moves, per_line).lower() for per_line in (1, 2)),
        "\n".join(f"{colour}: {move}" for colour, move in zip(colours, moves, strict=True)),
        json.dumps(moves),
    ]
    steps = [gap.join(board.steps) for gap in (" ", ",", ", ", "\n", "")]
    for text in texts + steps * ("end" not in board.game.extra_moves or "end" in board.steps):
        record = parse_record(heading + text, lettering="standard", swap_kind="sides")
        assert (facts(record.board), record.notices) == (facts(board), []), text


@pytest.mark.parametrize("name", every_game())
def test_a_position_that_is_set_up_comes_back_with_its_stones_alone(name):
    played = played_out(name, 0)
    while len(played.moves) > 3:
        played.undo()
    black, white, grey = map(played.stones, STONES)
    black = [stone for stone in black if stone != played.steps[0]]
    for stones in (black, white, "white", name, grey), ((), (), "black", name):
        board = Board.from_stones(played.size, *stones)
        assert facts(parse_record(to_sgf(Record(board))).board) == facts(board)


@pytest.mark.parametrize("name", every_game())
def test_a_bracket_that_is_lost_among_the_moves_is_never_passed_over(name):
    board = played_out(name, 1)
    text = to_sgf(Record(board, comments={2: "why", len(board.moves): "so"}))
    for place in [at for at, sign in enumerate(text) if sign == "]" and at > text.index(";B[")][:8]:
        try:
            record = parse_record(text[:place] + text[place + 1 :])
        except BadInput as refusal:
            assert str(refusal).isprintable()
        else:
            assert record.board.moves == board.moves or record.notices


@pytest.mark.parametrize("name", every_game())
def test_a_record_is_refused_as_any_other_games(name):
    board, other = small_board(name), "y" if name == "hex" else "hex"
    with pytest.raises(BadInput) as refusal:
        parse_record(to_sgf(Record(board)), game=other)
    assert str(refusal.value) == f"this is a record of {board.game.title}, not of {other.title()}"


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Game: Misère Hex", "misere-hex"),
        ("MISERE HEX championship", "misere-hex"),
        ("Game: exo_hex", "exo-hex"),
        ("*Star", "star-star"),
        ("**Star**", "star"),
        ("Star-Y, a friendly", "star-y"),
        ("Hex: Iris against Ann", "hex"),
    ],
)
def test_a_heading_names_its_game_as_people_write_it(heading, name):
    assert list_games(f"{heading}\nB2")[0]["game"] == name


def test_a_short_name_among_other_words_is_only_pointed_out():
    record = parse_record("Iris against Ann, 9x9\nB2")
    assert record.board.game.name == "gonnect" and "`Game: iris`" in record.notices[0]
    assert parse_record("Iris against Ann, size 4\nC3", game="iris").notices == []


def test_a_game_that_is_not_ours_is_refused_in_a_short_line():
    with pytest.raises(
        BadInput, match=r"^this is a record of Chess, not of Gonnect or any game of ours$"
    ):
        parse_record("(;GM[3]SZ[8])")


def test_the_result_has_the_margin_where_a_score_is_one_number():
    board = played_out("double-star", 0)
    (black,), (white,) = board.score("black"), board.score("white")
    assert f"RE[{board.winner[0].upper()}+{abs(black - white)}]" in to_sgf(Record(board))
    groups = parse_record("A1 pass A2 pass A3 pass B1 pass pass", game="exo-hex", size=3).board
    assert len(groups.score("black")) > 1 and "RE[B+]" in to_sgf(Record(groups))
