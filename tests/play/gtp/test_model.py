"""The engine beside a model of Hex that knows only a list of stones, and beside a `Board`."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_games import every_game, small_board

from gonnect import BadInput, load_player
from gonnect.games import load_game
from gonnect.play.gtp.engine import Engine

MOVES = [*(c + r for c in "abcd" for r in "1234"), "pass", "resign", "swap", "swap-pieces", "z9"]
colours = st.sampled_from("bw")
plays = st.tuples(st.just("play"), colours, st.sampled_from(MOVES))
others = st.sampled_from(
    ["undo", "undo", "play w swap", "clear_board", "boardsize 3", "boardsize 4"]
)
commands = st.one_of(
    *(plays, plays, others.map(str.split)),
    st.tuples(st.sampled_from(["genmove", "reg_genmove", "boardsize", "play"]), colours),
)


class Model:
    def __init__(self):
        self.size, self.steps = 4, []

    @property
    def stones(self):
        return {(ord(m[0]) - 97, int(m[1]) - 1): c for c, m in self.steps if len(m) == 2}

    def has_won(self, colour):
        own, axis = {cell for cell, c in self.stones.items() if c == colour}, colour == "b"
        reached = {cell for cell in own if cell[axis] == 0}
        for _ in own:
            steps = (1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)
            reached |= own & {(x + dx, y + dy) for x, y in reached for dx, dy in steps}
        return any(cell[axis] == self.size - 1 for cell in reached)

    def allows(self, colour, move):
        if move.startswith("swap"):  # A pass by the side that is not to move changes nothing.
            history = "".join(c + ("." if len(m) == 2 else m) for c, m in self.steps)
            return colour == "w" and bool(re.fullmatch(r"(wpass)*b\.(bpass)*", history))
        if move == "pass":
            return True
        cell = ord(move[0]) - 97, int(move[1]) - 1
        return (
            max(cell) < self.size and cell not in self.stones and not any(map(self.has_won, "bw"))
        )

    def obey(self, *words):
        """Whether the command is accepted."""
        match words:
            case "play", colour, move if move == "resign" or self.allows(colour, move):
                self.steps += [] if move == "resign" else [(colour, move)]
            case ("undo",) if self.steps:
                self.steps.pop()
            case ("clear_board",):
                self.steps = []
            case "boardsize", size if size.isdigit():
                self.size, self.steps = int(size), []
            case _:
                return words[0] == "reg_genmove"
        return True

    def rows(self):
        marks, stones, places = {"b": "X", "w": "O"}, self.stones, range(self.size)
        return ["".join(marks.get(stones.get((x, y)), ".") for x in places) for y in places]


@given(st.lists(commands, min_size=10, max_size=40))
def test_any_commands_leave_the_engines_board_equal_to_the_models(sequence):
    engine, model = Engine(load_player("random", seed=0), load_game("hex", 4), swap=True), Model()
    for name, *arguments in sequence:
        try:
            answer = engine.execute(name, arguments)
        except BadInput:
            answer = None
        if name == "genmove":
            assert (answer == "resign") == any(map(model.has_won, "bw"))
            name, arguments = "play", [*arguments, answer.lower()]
        assert model.obey(name, *arguments) == (answer is not None)
        lines = engine.execute("showboard", []).splitlines()[2:]
        assert ["".join(c for c in line if c in ".XO") for line in lines] == model.rows()


@pytest.mark.parametrize("name", every_game())
@given(st.lists(st.sampled_from(["play", "play", "genmove", "undo", "pass", "swap"]), max_size=20))
@settings(max_examples=8)
def test_in_any_game_the_engines_board_follows_moves_that_are_made_in_turn(name, sequence):
    board, player = small_board(name), load_player("random", seed=1)
    engine = Engine(load_player("random", seed=0), board.game, swap=True)
    for command in sequence:
        if command == "undo" and board.moves:
            board.undo()
            engine.execute("undo", [])
        elif command == "genmove" and not board.is_over:
            board.play(engine.execute("genmove", [board.turn]))
        elif command in board.legal_steps() or (command == "play" and not board.is_over):
            move = player.choose(board) if command == "play" else command
            engine.execute("play", [board.turn, move.lower()])
            board.play(move)
        assert engine.execute("showboard", []) == f"\n{board}"
