"""Records of the games on hexagonal cells."""

import numpy as np
import pytest
from sgfmill import sgf_grammar

from gonnect import BadInput, Board
from gonnect.records import Record, parse_record, read_record, to_sgf

GOLEM = "(;FF[4]EV[{}.ch.1.1.1]PB[Ann]PW[Bo]SZ[{}]RE[B]SO[http://www.littlegolem.com];{})"


@pytest.mark.parametrize("name", ["gonnect", "hex", "y", "havannah", "clumps"])
def test_a_saved_game_comes_back_as_the_same_game(name):
    board, random = Board(5, name), np.random.default_rng(0)
    while not board.is_over:
        board.play("swap" if board.can_swap else random.choice(board.legal_moves()))
    text = to_sgf(Record(board))
    record = parse_record(text)
    assert (record.board.game, record.board.moves) == (board.game, board.moves)
    assert to_sgf(record) == text and sgf_grammar.parse_sgf_game(text.encode())


def test_hex_is_written_as_its_sgf_specification_says():
    text = to_sgf(parse_record("Game: Hex\nSize: 11\nb11 swap i6"))
    assert "GM[11]" in text and ";B[b11];W[swap-sides];W[i6]" in text.replace("\n", "")


def test_hexguis_record_is_read_with_the_swap_that_its_colours_show(shared_data):
    record = read_record(shared_data / "sgf" / "wol-mim.1.sgf")
    assert (str(record.board.game), len(record.board.moves)) == ("hex 11x11", 45)
    assert (record.board.moves[:4], record.result) == (["B11", "swap", "F6", "E6"], "W+R")


def test_swapping_pieces_in_hex_is_the_mirrored_game_with_the_colours_exchanged():
    record = parse_record(
        "(;GM[11]SZ[3]PB[Ann]PW[Bo];B[b1];W[swap-pieces];B[a1];W[b2];B[a3];W[c2])"
    )
    assert record.board.moves == ["B1", "swap", "A1", "B2", "C1", "B3"]
    assert (record.board.winner, record.black) == ("black", "Bo")


def test_little_golems_opener_is_black_though_written_as_w():
    record = parse_record(GOLEM.format("hex", 3, "W[ba];B[aa];W[bb];B[ab];W[bc]"))
    assert record.board.moves == ["B1", "A1", "B2", "A2", "B3"]
    assert (record.board.winner, record.black, record.result) == ("black", "Ann", "B+")


def test_little_golems_swap_mirrors_the_stone_in_hex():
    record = parse_record(GOLEM.format("hex", 5, "W[ea];B[swap];W[bc];B[resign]"))
    assert (record.board.moves, record.white, record.result) == (["E1", "swap", "C2"], "Ann", "W+R")


def test_little_golem_numbers_each_havannah_column_from_its_own_first_cell():
    record = parse_record(GOLEM.format("havannah", 4, "W[A2];B[swap];W[G1];B[E6]"))
    assert record.board.moves == ["A2", "swap", "G4", "E7"]


def test_another_games_record_is_refused_by_name():
    with pytest.raises(BadInput, match="a record of Y, not of Hex"):
        parse_record(to_sgf(Record(Board(5, "y"))), game="hex")
