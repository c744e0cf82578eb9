import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
from players.stand_ins import board_after

from gonnect import BadInput, Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.players import gtp_process
from gonnect.players.player import Forfeit

MOCK = Path(__file__).with_name("mock_engine.py")


def is_alive(pid):
    with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        psutil.Process(pid).wait(0.2)
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class Mock:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, answers, timeout=30, settings=""):
        command = f'"{sys.executable}" -S "{MOCK}" "{self.folder}" {answers}'
        return closing(load_player(f"gtp,timeout={timeout}{settings}:{command}"))

    def lines(self, name):
        return (self.folder / name).read_text().splitlines()


@pytest.fixture
def mock(tmp_path):
    """Every test also shows that it leaves no process behind."""
    mock = Mock(tmp_path / "a folder")
    mock.folder.mkdir()
    yield mock
    assert not any(is_alive(int(pid)) for pid in mock.lines("processes"))


def test_the_engine_is_told_only_what_it_does_not_know(mock):
    with mock("b2 D4 a1") as player:
        assert player.choose(board_after("C3", 5)) == "B2"
        assert player.choose(board_after("C3 B2 C2", 5)) == "D4"
        assert player.choose(Board.from_stones(3, black="B2", white="C3")) == "A1"
    assert mock.lines("commands") == [
        *("boardsize 5", "clear_board", "play b C3", "genmove w", "play b C2", "genmove w"),
        *("boardsize 3", "clear_board", "play b B2", "play w C3", "genmove b", "quit"),
    ]


def test_an_engine_may_swap_and_need_not_understand_being_swapped(mock):
    with mock("swap-sides B2") as player:
        assert player.choose(board_after("C3", 5, swap=True)) == "swap"
        assert player.choose(board_after("D4 swap", 5, swap=True)) == "B2"


@pytest.mark.parametrize(
    ("answer", "message", "starts"),
    [
        ("resign", "resigned", 1),
        ("C3", "occupied", 1),
        ("pass", "no passing", 1),
        ("swap", "swap rule is off", 1),
        ("Z99", "not a point", 1),
        ("fail", "could not move: 'no idea'", 1),
        ("die", "died with exit status 1 at 'genmove w', saying 'out of cheese'", 2),
        ("flood", "stopped speaking GTP", 2),
        ("hang", "did not answer 'genmove w' within 2 s", 2),
    ],
)
def test_a_fault_forfeits_one_game_and_not_the_next(mock, answer, message, starts):
    with mock(f"{answer} B2", timeout=2 if answer == "hang" else 30) as player:
        with pytest.raises(Forfeit, match=message):
            player.choose(board_after("C3", 5))
        assert player.choose(board_after("C3", 5)) == "B2"
    assert mock.lines("commands").count("clear_board") == 2
    assert len(mock.lines("processes")) == starts


def test_refusing_a_legal_move_forfeits(mock):
    with mock("B2") as player, pytest.raises(Forfeit, match="refused 'play b E5'"):
        player.choose(board_after("E5", 5))


@pytest.mark.parametrize("answers", ["B2 stubborn with-child", "die with-child"])
def test_an_engines_children_end_with_it(mock, monkeypatch, answers):
    monkeypatch.setattr(gtp_process, "GRACE_SECONDS", 0.2)
    with mock(answers, timeout=2) as player, suppress(Forfeit):
        player.choose(Board(5))
    assert len(mock.lines("processes")) == 2


def test_a_match_goes_on_through_forfeits(mock):
    with mock("die resign pass die") as engine:
        match = play_match(engine, load_player("random"), Board(5).game, 4, seed=0, threads=2)
    assert match.tally.losses == 4
    assert all(game.resigned or game.forfeit.startswith("gtp:") for game in match.games)


def test_a_refused_size_is_bad_input(mock):
    with mock("B2") as player, pytest.raises(BadInput, match="refuses size 4"):
        player.check(Board(4).game)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "raise SystemExit('no licence')",
            "died with exit status 1 at 'boardsize 5', saying 'no licence'",
        ),
        ("[print('=?'['play' in c], end=2 * chr(10), flush=True) for c in open(0)]", "first move"),
    ],
)
def test_an_engine_that_cannot_play_from_the_start_is_bad_input(code, cause):
    engine = load_player(f'gtp:"{sys.executable}" -S -c "{code}"')
    with pytest.raises(BadInput, match=cause):
        play_match(engine, load_player("random"), Board(5).game, 2)


def test_an_engine_whose_program_has_gone_forfeits(mock, monkeypatch):
    with mock("B2") as player:
        player.check(Board(5).game)
        monkeypatch.setattr(gtp_process, "_arguments", lambda command: ["no-such-engine"])
        with pytest.raises(Forfeit, match="cannot start"):
            player.fork().choose(Board(5))


def test_mohex_swaps_and_is_swapped_by_its_own_word(mock):
    with mock("Swap-Pieces B2") as player:
        assert player.choose(board_after("C3", 5, swap=True)) == "swap"
        player.choose(board_after("D4 swap", 5, swap=True))
    assert mock.lines("commands")[-4:-1] == ["play w swap", "play w swap-pieces", "genmove w"]


def test_an_engine_whose_white_opens_is_refused_with_the_setting_that_it_needs(mock):
    with mock("B2 white-opens") as player, pytest.raises(BadInput, match="gtp,first=white:"):
        player.check(Board(5).game)


@pytest.mark.parametrize(
    ("answers", "moves", "told"),
    [
        ("B2", "C3 D4", "play w C3, play b D4, genmove w"),
        ("B2", "C3 swap D4", "play w C3, play b swap, play w D4, genmove b"),
        ("B2 no-swap", "C3 swap D4", "play b swap-sides, play b D4, genmove w"),
    ],
    ids=["no swap", "Castro takes the stone over", "Morat knows no swap"],
)
def test_first_white_exchanges_the_colours_names(mock, answers, moves, told):
    with mock(f"{answers} white-opens", settings=",first=white") as player:
        player.check(Board(6).game)
        assert player.choose(board_after(moves, 5, swap=True)) == "B2"
    assert ", ".join(mock.lines("commands")).endswith(f"{told}, quit")


def test_after_castros_own_swap_white_moves_again(mock):
    with mock("swap B2 white-opens", settings=",first=white") as player:
        assert player.choose(board_after("C3", 5, swap=True)) == "swap"
        player.choose(board_after("C3 swap D4", 5, swap=True))
    assert mock.lines("commands")[-4:-1] == ["genmove b", "play w D4", "genmove b"]


def test_the_command_meets_no_shell(mock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock("B2 > stolen") as player:
        assert player.choose(Board(5)) == "B2"
    assert not (tmp_path / "stolen").exists()


@pytest.mark.parametrize("command", ["no-such-engine --fast", '"unclosed', '""', "a\0b"])
def test_a_command_that_cannot_start_is_bad_input(command):
    with pytest.raises(BadInput, match="cannot start the engine"):
        load_player(f"gtp:{command}").check(Board(5).game)


def test_our_own_engine_plays_whole_games_with_swap():
    engine = load_player(f'gtp,timeout=200:"{sys.executable}" -m gonnect gtp rave@20 --swap')
    with closing(engine):
        for seed in range(4):
            board, players = Board(4), [engine, load_player("rave@20", seed=seed)]
            while not board.is_over:
                board.play(players[(len(board.moves) + seed) % 2].choose(board))
            assert board.ending in board.game.endings
