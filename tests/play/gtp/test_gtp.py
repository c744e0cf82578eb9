import io
import re
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from players.stand_ins import StandIn, board_after, bot_with, centrality

from gonnect import BadInput, load_player
from gonnect.games import load_game
from gonnect.play.gtp.engine import Engine
from gonnect.play.gtp.protocol import converse
from gonnect.players import Budget
from gonnect.players.player import RandomPlayer
from gonnect.records import Record, to_sgf


def talk(commands, player=None, size=5, **options):
    """The answers to commands that are bytes, or text with `;` between them."""
    data = commands if isinstance(commands, bytes) else commands.replace(";", "\n").encode()
    engine = Engine(player or load_player("random", seed=0), load_game(size=size), **options)
    written = io.BytesIO()
    converse(engine, io.BytesIO(data), written)
    *answers, rest = written.getvalue().decode().split("\n\n")
    assert rest == ""
    return [answer.strip() for answer in answers]


def rows(answer):
    return [line[3:].replace(" ", "") for line in answer.splitlines()[1:-1]]


def test_it_knows_every_command_that_it_lists():
    listed = talk("list_commands", bot_with())[0][2:].split("\n")
    required = "protocol_version name version known_command list_commands quit boardsize"
    assert {*f"{required} clear_board komi play genmove lz-analyze".split()} <= {*listed}
    assert {*talk(";".join(f"known_command {name}" for name in listed), bot_with())} == {"= true"}
    assert talk("known_command lz-analyze;lz-analyze") == ["= false", "? unknown command"]


def test_lizzie_can_read_the_opening_answers():
    answers = talk("1 name;2 version;3 boardsize 13;4 komi 7.5;5 komi -3;6 protocol_version")
    assert int(answers[1].split(" ")[1].split(".")[1]) >= 15
    assert [answers[0], *answers[2:]] == ["=1 Gonnect Zero", "=3", "=4", "=5", "=6 2"]


def test_lines_are_cleaned_as_the_protocol_says():
    lines = b"\xef\xbb\xbf7\tna\x01me # a comment\r\n\r\n  # only a comment\n \t\nPLAY Black c3"
    assert talk(lines) == ["=7 Gonnect Zero", "="]


def test_nothing_is_answered_after_quit():
    assert talk("quit;name") == ["="]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        (b"9 frobnicate", "?9 unknown command"),
        (b"9", "?9 unknown command"),
        (b"\xff\xfe", "? unknown command"),
        (b"play b", "? syntax error"),
        (b"play green A1", "? syntax error"),
        (b"play b C3", "? illegal move"),
        (b"play b F1", "? illegal move"),
        (b"play w swap", "? illegal move"),
        (b"boardsize 25", "? unacceptable size"),
        (b"boardsize 9 13", "? unacceptable size"),
        (b"boardsize 9 9 9", "? syntax error"),
        pytest.param(b"boardsize " + b"9" * 5000, "? syntax error", id="huge size"),
        (b"komi lots", "? syntax error"),
        (b"time_settings nan 0 0", "? syntax error"),
        (b"time_left b 1 x", "? syntax error"),
        (b"final_score", "? cannot score"),
        (b"loadsgf no/such.sgf", "? cannot load file"),
        (b"lz-analyze soon", "? syntax error"),
        (b"lz-analyze 10 avoid b A1 1", "? avoid is not supported"),
        pytest.param(b"4 play w " + b"A" * 3_000_000, "?4 syntax error", id="huge line"),
    ],
)
def test_a_bad_line_gets_one_error_and_changes_nothing(line, error):
    answers = talk(b"play b C3\nshowboard\n" + line + b"\nshowboard\nundo\nundo", bot_with())
    assert answers[2].startswith(error)
    assert answers[3:] == [answers[1], "=", "? cannot undo"]


WORDS = "b w A1 b2 C3 c1 pass swap resign 0 3 4 -1 0.001 x ٣ #".split()  # noqa: SIM905
NAMES = ["play", "genmove", "undo", "boardsize", "clear_board", "final_score", "time_left"]
NAMES += ["lz-analyze", "lz-genmove_analyze", "time_settings", "reg_genmove"]


@given(st.lists(st.tuples(st.sampled_from(NAMES), st.lists(st.sampled_from(WORDS), max_size=3))))
def test_every_command_gets_one_answer_with_its_id(commands):
    lines = [f"{n} {name} {' '.join(words)}" for n, (name, words) in enumerate(commands)]
    answers = talk(";".join(lines), bot_with(visits=3), 3, swap=True, own_limit=Budget(3))
    assert [int(re.match(r"[=?](\d+)", a)[1]) for a in answers] == list(range(len(lines)))


def test_a_position_can_be_set_up_out_of_turn_and_undone():
    answers = talk(
        "play w A1;play w B1;play b pass;play b C3;showboard;undo;undo;undo;showboard", size=3
    )
    assert rows(answers[4]) == ["..X", "...", "OO."]
    assert rows(answers[8]) == ["...", "...", "O.."]


def test_a_pass_changes_the_turn():
    answers = talk("play w B1;play w B2;play b pass;lz-genmove_analyze;final_score", bot_with(), 3)
    assert answers[3].endswith("play B3")
    assert answers[4] == "= W+1"


def test_ko_holds_and_holds_again_after_undo():
    moves = enumerate(["B3", "C3", "A2", "D2", "B1", "C1", "E5", "B2", "C2"])
    setup = ";".join(f"play {'bw'[n % 2]} {move}" for n, move in moves)
    answers = talk(f"{setup};play w B2;play w E1;undo;play w B2")
    assert answers[-4:] == ["? illegal move", "=", "=", "? illegal move"]


def test_with_no_legal_move_it_resigns_and_the_game_is_scored():
    moves = enumerate(["B1", "B2", "C1", "C3", "A2", "A3", "B3"])
    setup = ";".join(f"play {'bw'[n % 2]} {move}" for n, move in moves)
    answers = talk(f"{setup};genmove w;play w pass;final_score", size=3)
    assert answers[-3:] == ["= resign", "=", "= B+1"]


def test_reg_genmove_plays_nothing():
    assert talk("reg_genmove b;undo")[1] == "? cannot undo"


@pytest.mark.parametrize("swap", [False, True])
def test_swap_is_off_unless_asked_for(swap):
    answers = talk("play b B2;genmove w;genmove w", bot_with(visits=20_000), 3, swap=swap)
    assert (answers[1] == "= swap") == swap
    assert answers[2] != "= swap"


@pytest.mark.parametrize("word", ["swap", "swap-sides", "SWAP-PIECES"])
def test_a_swap_by_any_name_leaves_the_stone_and_is_one_step_of_undo(word):
    commands = f"play b A1;play w {word};play w B2;showboard;undo;undo;play w {word}"
    answers = talk(commands, size=3, swap=True)
    assert rows(answers.pop(3)) == ["...", ".O.", "X.."]
    assert answers == ["="] * 6


class Swapper(RandomPlayer):
    def choose(self, board, budget=None):
        return "swap"


def test_it_says_swap_in_the_clients_word():
    commands = "play b A1;reg_genmove w;genmove w"
    answers = talk(commands, Swapper("x"), swap=True, swap_word="swap-pieces")
    assert answers[1:] == ["= swap-pieces"] * 2


@pytest.mark.parametrize(
    ("moves", "score"),
    [
        ("w B1,b A1,w B2,b A2,w B3", "= W+1"),
        ("w B1,b swap,w A1,b B2,w A2,b B3", "= B+1"),
        ("w B1,b swap,undo,b A1,w B2,b A2,w B3", "= W+1"),
    ],
)
def test_with_white_first_it_speaks_as_castro_does(moves, score):
    commands = ";".join(m if m == "undo" else f"play {m}" for m in moves.split(","))
    *_, board, result = talk(f"{commands};showboard;final_score", size=3, swap=True, first="white")
    assert (rows(board), result) == ([".X.", "OX.", "OX."], score)


def test_loading_a_record_passes_its_notices_on(tmp_path):
    (tmp_path / "two.sgf").write_text("(;SZ[3])(;SZ[5])")
    assert talk(f"loadsgf {tmp_path / 'two.sgf'}")[0].startswith("= The file holds 2 games")


def test_a_record_loads_up_to_a_move_and_can_be_undone(tmp_path):
    path = tmp_path / "a game 2.sgf"
    path.write_text(to_sgf(Record(board_after("B2 swap A1 C3", 3, swap=True))))
    answers = talk(
        f"loadsgf {path};showboard;undo;showboard;loadsgf {path} 2;play w swap;showboard"
    )
    assert [rows(answers[n]) for n in (1, 3, 6)] == [
        ["..X", ".X.", "O.."],
        ["...", ".X.", "O.."],
        ["...", ".X.", "..."],
    ]
    assert answers[5] == "? illegal move"


class BudgetSpy(RandomPlayer):
    def choose(self, board, budget=None):
        self.budget = budget
        return super().choose(board)


@pytest.mark.parametrize(
    ("commands", "least", "most"),
    [
        ("time_settings 0 2 1", 1.5, 2),
        ("time_settings 600 0 0", 10, 60),
        ("time_settings 600 0 0;time_left b 10 0;time_left w 500 0", 0.1, 1),
        ("time_settings 600 0 0;time_left b 10 0;clear_board", 10, 60),
        ("time_settings 60 300 25;time_left black 8 4", 1.5, 2),
        ("time_left b 100 0", 1, 10),
        ("time_settings 60 0 0;time_left b -2 0", 0, 0),
    ],
)
def test_the_clock_sets_the_budget(commands, least, most):
    talk(f"{commands};genmove b", spy := BudgetSpy("spy"))
    assert least <= spy.budget.seconds <= most
    assert spy.budget.visits is None


@pytest.mark.parametrize(
    "commands", ["", "time_settings 9 0 0;time_settings 0 1 0;time_left b 0 0"]
)
def test_without_a_time_limit_the_player_keeps_its_own_budget(commands):
    talk(f"{commands};genmove b", spy := BudgetSpy("spy"))
    assert spy.budget is None


@pytest.mark.parametrize(
    ("limit", "expected"), [(Budget(50), (50, 8.95)), (Budget(seconds=1), (None, 1))]
)
def test_a_clock_does_not_lift_a_budget_that_was_asked_for(limit, expected):
    talk("time_settings 0 10 1;genmove b", spy := BudgetSpy("spy"), own_limit=limit)
    assert (spy.budget.visits, spy.budget.seconds) == pytest.approx(expected)


class PatientClient(io.BytesIO):
    """Sends its next line only after it has had three reports."""

    def __init__(self, *lines):
        super().__init__()
        self.lines, self.is_satisfied = list(lines), threading.Event()

    def flush(self):
        if self.getvalue().count(b"\ninfo") >= 3:
            self.is_satisfied.set()

    def readline(self, limit):
        if self.getvalue():
            assert self.is_satisfied.wait(100)
        return self.lines.pop(0) if self.lines else b""


@pytest.mark.parametrize("player", [bot_with, lambda: load_player("rave")], ids=["bot", "rave"])
@pytest.mark.parametrize("ending", [[b"\n"], [b"2 name\n"], []])
def test_analysis_flows_until_any_input(player, ending):
    client = PatientClient(b"1 lz-analyze W interval 1\n", *ending)
    converse(Engine(player(), load_game(size=9)), client, client)
    answer, rest = client.getvalue().decode().split("\n\n", 1)
    first, *reports = answer.split("\n")
    report = r"info move (\w\d) visits \d+ winrate \d+ prior \d+ order \d+ pv \1( \w\d)*"
    assert first == "=1"
    assert all(re.fullmatch(report, r) for line in reports for r in re.split(" (?=info)", line))
    assert rest == ("=2 Gonnect Zero\n\n" if ending == [b"2 name\n"] else "")


def test_the_winrate_is_the_analysed_colours_and_a_finished_game_has_none():
    answers = talk("play b B1;play b B2;lz-analyze b 1;play b B3;lz-analyze 1", bot_with(), 3)
    assert re.match(r"=\ninfo move B3 visits \d+ winrate 10000 ", answers[2])
    assert answers[4] == "="


def test_a_pondering_engine_thinks_until_the_next_line_and_keeps_what_it_found():
    network = StandIn(policy=lambda planes: 8 * centrality(planes))
    engine = Engine(bot := bot_with(network, visits=2), load_game(size=5), ponders=True)
    counts = []

    class Opponent:
        lines = iter([b"genmove b\n", b"time_left w 9\n", b"play w B2\n", b"name\n", b""])

        def readline(self, limit):
            before, deadline = network.evaluations, time.monotonic() + 30
            while len(counts) in (1, 2) and network.evaluations < before + 200:
                assert time.monotonic() < deadline
                time.sleep(0.001)
            counts.append(network.evaluations)
            return next(self.lines)

    converse(engine, Opponent(), answers := io.BytesIO())
    assert answers.getvalue().split() == b"= C3 = = = Gonnect Zero".split()
    assert counts[3] == network.evaluations  # Not in its own time.
    assert bot.analyse(board_after("C3", 5), Budget(seconds=0)).visits > 400


def test_it_ponders_only_if_asked_and_only_with_a_bot():
    engine = Engine(bot_with(network := StandIn()), load_game(size=5))
    engine.execute("genmove", ["b"])
    before = network.evaluations
    engine.ponder()
    assert network.evaluations == before
    with pytest.raises(BadInput, match="only a bot can ponder"):
        talk("name", ponders=True)
