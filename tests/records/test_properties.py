"""What holds for any game, and for any damage to its record."""

import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_games import every_game, small_board

from gonnect import BadInput, Board
from gonnect.players.player import whole_turn
from gonnect.records import Record, from_json, parse_record, to_json, to_sgf
from gonnect.records.tree import branch, grown

GAMES = ["gonnect", "hex", "y", "havannah"]
texts = st.text(st.sampled_from("[]\\():<&' aBé碁\n"), min_size=1, max_size=6)


def one_of_the_steps(choice, board):
    steps = board.legal_steps()
    return steps[choice % len(steps)]


def played_on(draw, board, least=0):
    for choice in draw(st.lists(st.integers(0, 400), min_size=least, max_size=12)):
        if board.can_swap and choice % 2:
            board.play("swap")
        elif not board.is_over:
            step = partial(one_of_the_steps, choice)
            board.play(whole_turn(board, step(board), step))
    return board


@st.composite
def boards(draw, least=0):
    size, game = draw(st.sampled_from([4, 5, 10])), draw(st.sampled_from(GAMES))
    return played_on(draw, Board(size, game), least)


@st.composite
def records(draw, start=None):
    start = start or draw(boards()).initial()
    places = [(grown([(None,)]), start)]
    for _ in range(draw(st.integers(1, 5))):
        parent, board = places[draw(st.integers(0, len(places) - 1))]
        if moves := played_on(draw, board.copy()).moves[len(board.moves) :]:
            for node in parent.add(branch(board, moves)).line():
                (board := board.copy()).play(node.move)
                places.append((node, board))
        point = draw(st.sampled_from([s for s in start.legal_steps() if not s.isalpha()]))
        parent.properties |= {name: [draw(texts)] for name in ("C", "XY")}
        parent.properties |= {"TR": [point], "LB": [f"{point}:{draw(texts)}"]}
    root, end = places[0][0], start.copy()
    for node in root.line()[1:]:
        end.play(node.move)
    return Record.of_tree(root, end)


def assert_comes_back(record):
    tree = to_json(record)
    assert to_json(parse_record(to_sgf(record).encode())) == tree
    assert to_json(from_json(json.loads(json.dumps(tree)))) == tree


@given(records())
@settings(max_examples=50)
def test_any_tree_on_any_size_comes_back_the_same(record):
    assert_comes_back(record)


@pytest.mark.parametrize("name", every_game())
@given(data=st.data())
@settings(max_examples=10)
def test_any_tree_of_any_game_comes_back_the_same(name, data):
    assert_comes_back(data.draw(records(small_board(name))))


@given(boards(least=1), st.sampled_from([" ", "", ",", "\r\n", ";\t"]))
def test_any_game_comes_back_from_a_list_or_from_json(board, separator):
    game = {"game": board.game.name, "size": board.size, "moves": board.moves}
    listed = f"Game: {board.game.name}\nSize: {board.size}\n{separator.join(board.moves)}"
    for text in listed, json.dumps(game):
        back = parse_record(text, lettering="standard").board
        assert (back.game, back.moves) == (board.game, board.moves)


@given(boards(least=3), st.data())
@settings(max_examples=100)
def test_a_damaged_record_opens_whole_or_with_a_notice_or_is_refused(board, data):
    text = to_sgf(Record(board, comments={2: "why"})).strip()
    check_damage(board, text, data.draw(st.integers(text.index(";B["), len(text) - 1)))


@pytest.mark.parametrize("game", ["gonnect", "hex", "y"])
@pytest.mark.parametrize("commented", [1, 2, 3])
def test_no_damage_round_a_swap_is_passed_over(game, commented):
    board = Board(4, game)
    for move in "A1", "swap", "A2", "B1":
        board.play(move)
    text = to_sgf(Record(board, comments={commented: "why"})).strip()
    for place in range(text.index(";B["), len(text)):
        check_damage(board, text, place)


def check_damage(board, text, place):
    """A cut, or a bracket or semicolon that is lost or added."""
    forms = [text[:place], *(text[:place] + mark + text[place:] for mark in "()[];")]
    if text[place] in "()[];":
        forms.append(text[:place] + text[place + 1 :])
    for damaged in forms:
        try:
            record = parse_record(damaged)
        except BadInput as refusal:
            assert str(refusal).isprintable()
        else:
            assert record.board.moves == board.moves or record.notices, damaged
