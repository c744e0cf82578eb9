import io

import pytest
from rich.console import Console

from gonnect import Board, load_player
from gonnect.games import load_game
from gonnect.play.diagram import diagram
from gonnect.play.terminal import TerminalGame
from gonnect.players import Player
from gonnect.players.player import Forfeit
from gonnect.records import read_record


class Scripted(Player):
    def __init__(self, moves, name="bot"):
        super().__init__(name)
        self.moves = moves.split()

    def choose(self, board, budget=None):
        if not self.moves:
            raise Forfeit("resigned")
        return self.moves.pop(0)


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(typed, opponent, colour="black", board=None):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(";", "\n")))
        opponent = Scripted(opponent) if isinstance(opponent, str) else opponent
        TerminalGame(board or Board(3), opponent, colour).run()
        return capsys.readouterr().out

    return run


def test_a_connection_ends_the_game(play):
    out = play("B1;B2;B3;C3", "A1 A2")
    assert "Black wins by connection. You win." in out
    assert "The game is over" in out


def test_a_win_goes_to_the_player_who_swapped(play):
    out = play("B1;A1;A2", "swap B2 B3")
    assert "you are now White" in out
    assert "Black wins by connection. You lose." in out


def test_an_illegal_move_names_its_rule_and_the_game_goes_on(play):
    out = play("B1;A1;pass;D9;frobnicate;B2", "A1 A2")
    for words in "occupied", "no passing", "not a point", "type help":
        assert words in out
    assert out.endswith("Moves: B1 A1 B2 A2\n")


def test_moves_are_read_as_people_type_them(play):
    assert play("\ufeffb1\r;;  B 2 \r;QUIT;B3", "A1 A2").endswith("Moves: B1 A1 B2 A2\n")


@pytest.mark.parametrize(
    ("typed", "replies", "colour", "left"),
    [
        ("B1;B2;undo", "A1 A2", "black", "B1 A1"),
        ("B1;undo;C1", "swap A1", "black", "C1 A1"),
        ("swap;undo;C3", "B1 A1 A2", "white", "B1 C3 A2"),
        ("B1;B2;B3;undo", "A1 A2", "black", "B1 A1 B2 A2"),
        ("B1;resign;undo;B2", "A1 A2", "black", "B1 A1 B2 A2"),
        ("undo", "B1", "white", "B1"),
    ],
)
def test_undo_goes_back_to_the_persons_last_decision(play, typed, replies, colour, left):
    assert play(typed, replies, colour).endswith(f"Moves: {left}\n")


@pytest.mark.parametrize("opponent", ["builtin@1", "random"])
def test_a_hint_finds_a_win_in_one_and_plays_nothing(play, opponent):
    board = Board.from_stones(3, black=["B1", "B2"], white=["A1", "A2", "C1"])
    out = play("hint", load_player(opponent), board=board)
    assert "Hint: B3" in out
    assert not board.moves


def test_an_opponent_that_forfeits_loses(play):
    assert "Black wins by resignation. You win." in play("B1", "")


def test_a_saved_game_credits_the_seats_after_swap(play, tmp_path):
    out = play('B1;resign;save "my game"', Scripted("swap", name="[red]a]b"))
    record = read_record(tmp_path / "my game.sgf")
    assert (record.black, record.white, record.result) == ("[red]a]b", "Human", "B+R")
    assert record.board.moves == ["B1", "swap"]
    assert "[red]a]b swaps" in out


def test_saving_replaces_only_this_games_own_file(play, tmp_path):
    (tmp_path / "gonnect-1.sgf").write_text("precious")
    out = play("save gonnect-1;save nowhere/x;save a\0b;B1;save;B2;save", "A1 A2")
    assert out.count("Not saved") == 3
    assert (tmp_path / "gonnect-1.sgf").read_text() == "precious"
    assert len(read_record(tmp_path / "gonnect-2.sgf").board.moves) == 4


def shown(encoding="utf-8", **options):
    board = Board(3)
    for move in "B2", "A1":
        board.play(move)
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    console = Console(file=file, **{"force_terminal": True, "_environ": {}, **options})
    console.print(diagram(board, console))
    file.seek(0)
    return file.read()


def test_a_terminal_gets_coloured_stones():
    out = shown()
    assert out.count("●") == 2
    assert "\x1b[" in out


@pytest.mark.parametrize("options", [{"force_terminal": False}, {"_environ": {"NO_COLOR": "1"}}])
def test_without_colour_the_stones_are_letters(options):
    out = shown(**options)
    assert " 2  .  X  .  2\n 1 (O) .  .  1" in out
    assert "\x1b" not in out


def test_a_console_without_unicode_gets_ascii():
    assert shown("cp1252").isascii()


def test_a_turn_is_typed_and_taken_back_whole(play):
    out = play("a1;a1 b1;undo;A1,C1;help", "B2,A2 B3,A3", board=Board(3, "nex"))
    assert "Type a turn such as" in out and "a1 is illegal: it is not a whole turn" in out
    assert "Convert: Two grey stones" in out
    assert out.endswith("Moves: A1,C1 B3,A3\n")


def test_a_pass_that_takes_black_changes_the_colours_and_the_names(play, tmp_path):
    out = play("C5;B1;save;undo;undo;help", "pass D4", board=Board(4, "coil"))
    assert "bot passes, so you are now White." in out and "White> " in out
    assert "swap" not in out and "Moves:" not in out
    saved = read_record(tmp_path / "coil-1.sgf")
    assert (saved.black, saved.white) == ("bot", "Human")
    assert "You pass, and are now Black." in play("pass", "C5 B1", "white", Board(4, "coil"))


def test_an_ending_without_a_chain_of_the_winners_is_put_in_words(play):
    out = play("A1;A2;A3", "C1 C2", board=Board(3, "misere-hex"))
    assert f"White wins. {load_game('misere-hex').wording.endings['connection']} You lose." in out
