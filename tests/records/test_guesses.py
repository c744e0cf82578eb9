"""A record that leaves something unsaid opens as the game that was played, or with a notice."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect import Board
from gonnect.records import parse_record


def mirrored(move):
    return f"{chr(ord('A') + int(move[1:]) - 1)}{ord(move[0]) - ord('A') + 1}"


def swapped_game(name, seed, length):
    board, random = Board(6, name), np.random.default_rng(seed)
    while not board.is_over and len(board.moves) < length:
        board.play("swap" if board.can_swap else random.choice(board.legal_moves()))
    return board


@given(
    st.sampled_from(["hex", "twixt", "gonnect", "y"]),
    st.integers(0, 10**6),
    st.integers(2, 50),
    st.booleans(),
    st.sampled_from(["list", "golem", "json"]),
)
@settings(max_examples=150)
def test_a_swap_in_either_convention_gives_that_game_or_a_notice(name, seed, length, mirrors, form):
    board = swapped_game(name, seed, length)
    first, _, *rest = board.moves
    if mirrors and name in ("hex", "twixt"):  # There the colours' sides are exchanged too.
        rest = [*map(mirrored, rest)]
    elif mirrors:
        first = mirrored(first)
    moves = [first, "swap", *rest]
    text = {
        "list": " ".join(moves),
        "golem": " ".join(f"{n}.{move.lower()}" for n, move in enumerate(moves, 1)),
        "json": json.dumps({"moves": moves}),
    }[form]
    options = {"game": name, "size": 6, "lettering": "standard"}
    record = parse_record(text, **options)
    assert record.board.moves == board.moves or "--swap-kind" in record.notices[-1]
    told = parse_record(text, **options, swap_kind="pieces" if mirrors else "sides")
    assert told.board.moves == board.moves


@pytest.mark.parametrize("seed", range(10))
def test_a_finished_game_of_hex_is_known_by_its_moves_alone(seed):
    board = swapped_game("hex", seed, 99)
    first, _, *rest = board.moves
    record = parse_record(" ".join([first, "swap", *map(mirrored, rest)]))
    assert (record.board.game, record.board.moves) == (board.game, board.moves)
    assert "taken as 6" in record.notices[0] and "read as Hex" in record.notices[-1]


def test_the_stated_result_tells_apart_two_readings_that_both_end_the_game():
    for result, black in ("1-0", "Ann"), ("0-1", "Bo"):
        text = f"Gonnect 3x3\nBlack: Ann\nWhite: Bo\nB2 swap A1 B1 C3 B3 {result}"
        record = parse_record(text)
        assert (record.black, record.result) == (black, "B+")


def test_a_list_that_names_no_game_says_so_unless_it_is_told():
    assert "read as Gonnect. For another, use --game" in parse_record("A1", size=5).notices[0]
    assert parse_record("A1", size=5, game="hex").notices == []
