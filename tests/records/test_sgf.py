import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf, sgf_moves

from gonnect import BadInput, Board, IllegalMove
from gonnect.records import MAX_BYTES, Record, parse_record, read_record, to_sgf
from gonnect.records.views import Variation

GAME = "(;FF[4]GM[1]SZ[9]PB[João]PW[Zoë];B[ee]C[fine];W[df];B[ia])"
MOVES = ["E5", "D4", "J9"]
texts = st.text(st.sampled_from("[]\\();:<>&\"'/ aBé碁"), max_size=12)


@st.composite
def boards(draw):
    board = Board(draw(st.sampled_from([3, 4, 5, 9, 19])), swap=draw(st.booleans()))
    for choice in draw(st.lists(st.integers(0, 400), max_size=25)):
        if moves := board.legal_moves():
            board.play("swap" if board.can_swap and choice % 2 else moves[choice % len(moves)])
    return board


@given(boards(), texts.map(str.strip), texts)
def test_our_sgf_opens_in_sgfmill_and_comes_back_unchanged(board, name, comment):
    comments = {len(board.moves): f"{comment}\n{comment}"}
    text = to_sgf(Record(board, black=name, white="</b>]", comments=comments))

    theirs = sgf.Sgf_game.from_bytes(text.encode())
    plays = sgf_moves.get_setup_and_moves(theirs)[1]
    names = [board.game.column_names[column] + str(row + 1) for _, (row, column) in plays]
    assert names == [move for move in board.moves if move != "swap"]
    assert (theirs.get_player_name("b") or "") == name
    assert theirs.get_winner() == (board.winner and board.winner[0])

    back = parse_record(theirs.serialise())
    assert (back.board.moves, back.board.swap) == (board.moves, board.swap)
    assert (back.black, back.white, back.comments) == (name, "</b>]", comments)
    assert (to_sgf(back), back.notices) == (text, [])


def test_setup_variations_marks_and_details_come_back_unchanged():
    board = Board.from_stones(5, black=["A1", "B2"], white=["C3"], turn="white")
    for move in "D4", "E5":
        board.play(move)
    variations = {0: [Variation(("B4", "D2"), "try ]this[")], 1: [Variation(("A5",))]}
    marks, details = {1: "blunder", 2: "doubtful"}, {"DT": "2025-01-02"}
    back = parse_record(to_sgf(Record(board, variations=variations, marks=marks, details=details)))
    assert (back.variations, back.marks, back.details) == (variations, marks, details)
    assert (str(back.board), back.board.initial().turn) == (str(board), "white")


@pytest.mark.parametrize(
    ("name", "moves", "first", "black"),
    [
        ("utf8bom", 164, "R16", "Kitani Minoru"),
        ("utf16le", 164, "R16", "Kitani Minoru"),
        ("japanese", 2, "Q16", "井山 裕太"),
        ("nihon-kiin", 8, "Q16", "申眞ソ"),
        ("no-ca", 7, "N17", ""),
        ("ogs", 113, "R16", "bbb"),
        ("xmgt97", 60, "F4", "hi"),
        ("ff4_ex", 11, "Q16", ""),
    ],
)
def test_files_from_editors_and_servers_are_read(shared_data, name, moves, first, black):
    record = read_record(shared_data / "sgf" / f"{name}.sgf")
    assert (len(record.board.moves), record.board.moves[0], record.black) == (moves, first, black)


def test_a_problem_keeps_its_setup_stones_and_chinese_comment(shared_data):
    record = read_record(shared_data / "sgf" / "no-ca.sgf")
    start = record.board.initial()
    assert (len(start.stones("black")), len(start.stones("white"))) == (12, 10)
    assert "黑先" in record.comments[0]


def test_a_collection_gives_its_first_game_or_the_one_asked_for():
    both = f"{GAME}\n(;SZ[5];B[aa])"
    assert "holds 2 games" in parse_record(both).notices[0]
    assert parse_record(both, number=2).board.moves == ["A5"]
    with pytest.raises(BadInput, match="no game 3: the file holds 2"):
        parse_record(both, number=3)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_the_encoding_does_not_change_the_record(encoding):
    record = parse_record(GAME.encode(encoding))
    assert (record.board.moves, record.black, record.white) == (MOVES, "João", "Zoë")


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("本因坊秀策の表", "Shift_JIS"),
        ("本因坊秀策のひとり", "EUC-JP"),
        ("聂卫平与马晓春", "GB2312"),
        ("이세돌", "EUC-KR"),
        ("周俊勳的對局", "Big5"),
    ],
)
def test_east_asian_files_give_their_moves_and_with_ca_their_names(name, encoding, declared):
    text = f"(;PB[{name}]{f'CA[{encoding}]' * declared}SZ[9];B[ee]C[{name}];W[df])"
    record = parse_record(text.encode(encoding))
    assert (record.board.moves, len(record.notices)) == (MOVES[:2], 0 if declared else 1)
    assert record.black == name or not declared


@pytest.mark.parametrize(
    ("comment", "encoding", "header"),
    [
        ("能", "cp932", "CA[Shift_JIS]"),
        ("ゾ", "cp932", "CA[SJIS]"),
        ("功", "cp950", "CA[Big5]"),
        ("これは可能", "cp932", ""),
        ("Zoë", "cp1252", ""),
        ("“nice”", "cp1252", "CA[ISO-8859-1]"),
    ],
)
def test_half_a_character_neither_hides_a_bracket_nor_makes_one(comment, encoding, header):
    record = parse_record(f"(;{header}SZ[9];B[ee]C[{comment}];W[df])".encode(encoding))
    assert (record.board.moves, record.comments) == (MOVES[:2], {1: comment})


def test_utf8_that_is_cut_inside_a_character_gives_its_moves():
    data = "(;CA[UTF-8]SZ[9];B[ee]C[井山裕太".encode()[:-1] + b"];W[df])"
    assert parse_record(data).board.moves == MOVES[:2]


def test_a_file_saved_again_as_utf8_under_its_old_ca_is_utf8():
    record = parse_record("(;CA[ISO-8859-1]SZ[9]PB[Zoë])".encode())
    assert (record.black, record.notices) == ("Zoë", [])


@pytest.mark.parametrize(
    "text",
    [
        "Subject: our game (at last)\r\n\r\n(;SZ[9]\r\n;B[ee]\r\n;W[df]\r\n;B[ia])\r\n-- \r\nAnn",
        "(;sz[9];b[ee];w[df];b[ia])",
        "(;SZ[9:9];B[EE];W[ DF ];B[IA])",
        "(SZ[9];B[ee](;W[df](;B[ia])(;B[bb]))(;W[cc]))",
        "(;SiZe[9]Black[ee];White[df];Black[ia])",
        "(;SZ[9];B[E5];W[d4];B[J9])",
        ";SZ[9];B[ee];W[df];B[ia]",
        "(;SZ[9];B[ee];W[df];B[ia];W[];B[tt])",
        "(;CA[no-such-set]SZ[9];B[ee];W[df];B[ia])\0\x1a",
    ],
)
def test_other_ways_to_write_sgf_give_the_same_game(text):
    assert parse_record(text.encode()).board.moves == MOVES


@pytest.mark.parametrize("swap", ["swap", "SWAP", "swap-sides", "swap-pieces", "Swap_Sides"])
def test_a_swap_that_white_follows_changes_seats_whatever_its_name(swap):
    record = parse_record(f"(;SZ[9]PB[Ann];B[ba];W[{swap}];W[df])")
    assert (record.board.moves, record.black) == (["B9", "swap", "D4"], "Ann")


@pytest.mark.parametrize("swap", ["swap", "swap-pieces"])
def test_a_swap_that_black_follows_mirrors_the_stone_and_credits_the_right_player(swap):
    record = parse_record(f"(;SZ[9]PB[Ann]PW[Bob]RE[B+R];B[ba];W[{swap}];B[df];W[resign])")
    assert record.board.moves == ["A8", "swap", "D4"]
    assert (record.white, record.result) == ("Ann", "W+R")
    assert "colours are exchanged" in record.notices[0]


def test_a_resignation_gives_the_result_even_out_of_turn():
    assert parse_record("(;SZ[9];B[ee];W[resign])").result == "B+R"
    assert parse_record("(;SZ[9];B[ee];B[resign])").result == "W+R"


def test_the_board_overrules_a_result_that_contradicts_it():
    record = parse_record("(;SZ[3]RE[W+2.5];B[ba];W[aa];B[bb];W[cc];B[bc])")
    assert "RE[B+]" in to_sgf(record)
    assert "not the board's" in record.notices[0]


def test_rectangles_and_removals_set_a_position_up():
    board = parse_record("(;SZ[5]AB[aa:bb]AW[ee];AE[aa]PL[W])").board
    assert (board.stones("black"), board.turn) == (["A4", "B4", "B5"], "white")


def test_the_size_comes_from_the_record_then_the_caller_then_sgf():
    assert parse_record("(;SZ[5];B[aa])", size=9).board.size == 5
    assert parse_record("(;B[aa])", size=9).board.size == 9
    assert parse_record("(;B[aa])").board.size == 19


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (";B[ee];W[ee]", "move 2: E5 is illegal: the point is occupied"),
        (";B[ba];W[ee];B[ab];W[aa]", "move 4: A9 is illegal: suicide"),
        (";B[ee];W[];B[df]", "move 2: pass is illegal.*may be a game of Go"),
        (";B[ee];B[df]", "move 2: D4 is illegal: black plays it out of turn"),
        (";B[ee];W[df];B[swap];B[aa]", "move 3: swap is illegal"),
        (";B[ee];W[resign];B[df]", "move 2: a player resigns"),
        (";B[pp]", "move 1: pp is not on a board of size 9"),
        (";B[\x1b[2J]", r"move 1: '\\x1b\[2j' is not a point"),
    ],
)
def test_an_illegal_move_is_refused_by_name_and_number(moves, message):
    with pytest.raises(IllegalMove, match=message):
        parse_record(f"(;SZ[9]{moves})")


def test_a_move_after_the_end_is_refused_with_who_won():
    with pytest.raises(IllegalMove, match=r"move 6: .*black won by connection at move 5"):
        parse_record("(;SZ[3];B[ba];W[aa];B[bb];W[cc];B[bc];W[ca])")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;GM[3]SZ[8])", "record of Chess, not of Gonnect"),
        ("(;GM[77])", r"GM\[77\]"),
        ("(;EV[dots.ch.1]SO[http://www.littlegolem.com]SZ[24];b[aa])", "record of Dots"),
        ("(;SZ[9:13])", "size is '9:13'"),
        ("(;SZ[25])", "size 25 is out of range"),
        ("(;SZ[9];B[ee];W[df]", "cut short"),
        ("(;SZ[9]\n;B[ee]\n?;W[df])", "damaged on line 3"),
        ("(;SZ[9];B[ee];AB[aa])", "by hand after move 1"),
        ("(;SZ[9]AB[zz])", "set-up stone is misplaced"),
        (" \n", "empty"),
        ("\x89PNG\0\0IHDR(;B[\0", "not a text file"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse_record(text)


def test_a_hex_record_is_refused_by_name(shared_data):
    with pytest.raises(BadInput, match=r"wol-mim\.1\.sgf: this is a record of Hex"):
        read_record(shared_data / "sgf" / "wol-mim.1.sgf", game="gonnect")


def test_a_record_over_five_megabytes_is_refused(tmp_path):
    padded = GAME.encode().ljust(MAX_BYTES)
    assert parse_record(padded).board.moves == MOVES
    (tmp_path / "large.sgf").write_bytes(padded + b" ")
    with pytest.raises(BadInput, match="over 5 MB"):
        read_record(tmp_path / "large.sgf")
    with pytest.raises(BadInput, match="over 5 MB"):
        parse_record("é" * (MAX_BYTES // 2 + 1))


def test_deep_nesting_is_read_up_to_a_limit_and_refused_beyond():
    def nested(depth):
        return "(;SZ[9]" + "(;" * depth + "B[ee]" + ")" * (depth + 1)

    assert parse_record(nested(30_000)).board.moves == ["E5"]
    with pytest.raises(BadInput, match="more than 500,000 brackets"):
        parse_record(nested(1_000_000))


@given(st.lists(st.tuples(st.integers(0, 70), st.binary(max_size=3), st.integers(0, 3))))
def test_a_damaged_file_is_read_and_written_or_refused_but_never_crashes(edits):
    data = b"(;CA[UTF-8]SZ[9]AB[aa:bb]RE[B+R];B[ee]C[x](;W[swap];B[df])(;W[ia];B[]))"
    for place, inserted, removed in edits[:3]:
        data = data[:place] + inserted + data[place + removed :]
    try:
        text = to_sgf(parse_record(data))
    except BadInput as refusal:
        assert str(refusal).isprintable()
    else:
        assert to_sgf(parse_record(text)) == text
