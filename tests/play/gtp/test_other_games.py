"""Whole turns, contracts and scores over GTP, from both of its ends."""

import re

import pytest
from sample_games import every_game, played_out, small_board

from gonnect import BadInput, Board, load_player
from gonnect.games import load_game
from gonnect.play.gtp.analysis import info_line
from gonnect.play.gtp.engine import Engine
from gonnect.players import Player
from gonnect.players.gtp import GtpPlayer
from gonnect.players.gtp_process import Answer
from gonnect.players.player import Forfeit
from gonnect.records import Record, to_sgf


def told(engine, *lines):
    """The answer to the last."""
    return [engine.execute(line.split()[0], line.split()[1:]) for line in lines][-1]


def engine_for(name, size, player=None):
    return Engine(player or load_player("random", seed=0), load_game(name, size), swap=True)


@pytest.fixture
def outsider(monkeypatch):
    """A `gtp:` player whose engine is our own, in this process."""

    def make(game):
        engine, player = engine_for(game.name, None), GtpPlayer("ours")

        def ask(command):
            try:
                return Answer(True, told(engine, command))
            except BadInput as refusal:
                return Answer(False, str(refusal))

        monkeypatch.setattr(player, "_ask", ask)
        return player, engine

    return make


@pytest.mark.parametrize("name", every_game())
def test_an_outside_engine_joins_a_game_and_plays_it_out(name, outsider):
    board, other = small_board(name), load_player("random", seed=2)
    player, engine = outsider(board.game)
    player.check(board.game)
    for move in played_out(name, 1).moves[:2]:
        board.play(move)
    while not board.is_over:
        mover = player if board.turn == "white" else other
        board.play(mover.choose(board))
        if mover is player:
            assert told(engine, "showboard") == f"\n{board}"


@pytest.mark.parametrize("name", every_game())
def test_a_saved_game_is_loaded_and_scored(name, tmp_path):
    board, path = played_out(name, 1), tmp_path / "game.sgf"
    path.write_text(text := to_sgf(Record(board)))
    engine = engine_for(name, None)
    assert told(engine, f"loadsgf {path}", "showboard") == f"\n{board}"
    score = told(engine, "final_score")
    assert f"RE[{score}]" in text or f"RE[{score.removesuffix('1')}]" in text
    assert told(engine, "genmove b") == told(engine, "genmove w") == "resign"


def test_an_outside_engine_is_told_only_the_stones_that_were_added(outsider):
    usual = Board(4, "onyx")
    black, white = [*usual.stones("black"), "B2"], usual.stones("white")
    board = Board.from_stones(4, black, white, "white", "onyx")
    player, engine = outsider(board.game)
    board.play(player.choose(board))
    assert told(engine, "showboard") == f"\n{board}"
    with pytest.raises(Forfeit, match="no moves set it up"):
        player.choose(Board.from_stones(4, ["B2"], game="onyx"))


def test_after_the_second_players_pass_white_moves_again():
    engine = engine_for("coil", 4)
    told(engine, "play b c5,c3", "play w pass")
    with pytest.raises(BadInput, match="out of turn"):
        told(engine, "genmove b")
    assert "O" in told(engine, "play w b1", "showboard")


@pytest.mark.parametrize("command", ["play b a1", "play b a1,a1", "play w a1,b1", "play b pass"])
def test_half_a_turn_or_one_out_of_turn_changes_nothing(command):
    engine = engine_for("nex", 3)
    with pytest.raises(BadInput, match="illegal move"):
        told(engine, command)
    assert told(engine, "showboard") == f"\n{Board(3, 'nex')}"


def test_a_move_out_of_turn_never_changes_the_links():
    """Of two links that would cross, only the earlier is made, which the pegs do not show."""
    refusals = 0
    for first, second in ("b b2;w b3;b c4;w d2", "w e5"), ("b e5;w b3;b b2;w d2;b c4", "b e2"):
        engine = engine_for("twixt", 6)
        told(engine, *(f"play {move}" for move in first.split(";")))
        try:
            told(engine, f"play {second}")
        except BadInput:
            refusals += 1
    assert refusals == 1


class Timed(Player):
    def __init__(self):
        super().__init__("timed")
        self.seconds = []

    def choose(self, board, budget=None):
        self.seconds.append(budget.seconds)
        return board.legal_steps()[0]


@pytest.mark.parametrize(
    ("name", "first", "second"), [("coil", "c3", "pass"), ("hex", "b2", "swap")]
)
def test_a_clock_stays_with_its_player_when_the_colours_change(name, first, second):
    engine = engine_for(name, 4, player := Timed())
    told(engine, "time_left b 1000 1", "time_left w 10 1", f"play b {first}", f"play w {second}")
    told(engine, "genmove w", "genmove b")
    assert player.seconds == pytest.approx([899.95, 8.95])


def test_analysis_is_in_whole_turns():
    board = Board(3, "nex")
    analysis = load_player("rave@300", seed=0).analyse(board)
    reports = info_line(board, analysis).split("info move ")[1:]
    assert reports[0].startswith(f"{analysis.move} ")
    for report in reports:
        line, after = report.partition(" pv ")[2].split(), board.copy()
        for turn in line:
            after.play(turn)
        assert after.moves == line and line[0] == report.split()[0]


def reported(engine, colour):
    """Each candidate's move and visits, and the move that is played."""
    _, report, played = told(engine, f"lz-genmove_analyze {colour}").split("\n")
    found = re.findall(r"info move (\S+) visits (\d+)", report)
    return [(move, int(visits)) for move, visits in found], played.removeprefix("play ")


@pytest.mark.parametrize("name", ["nex", "hex"])
def test_the_report_is_of_the_search_that_chose_the_move_with_that_move_first(name):
    spec, game = f"builtin:{name}@60,temperature=2", load_game(name, 6)
    engine, twin = (Engine(load_player(spec, seed=1), game) for _ in range(2))
    for colour in "bwbw":
        candidates, played = reported(engine, colour)
        assert candidates[0][0] == played == told(twin, f"genmove {colour}")
        assert len({move for move, _ in candidates}) == len(candidates)
        visits = sum(visits for _, visits in candidates)
        assert 59 <= visits <= 60 if name == "hex" else visits > 10


def test_a_swap_and_a_fair_opening_come_first_in_their_reports():
    engine = engine_for("hex", 7, load_player("builtin:hex@60", seed=1))
    ((move, visits),), played = reported(engine, "b")
    assert (move, visits) == (played, 4 * 60 // 25)  # It searches 25 first moves.
    told(engine, "clear_board", "play b D4")
    candidates, played = reported(engine, "w")
    assert (candidates[0], played) == (("swap", 60), "swap")
