import re
import subprocess
import sys
from pathlib import Path

import pytest
from games.walks import after, random_steps

from gonnect import BadInput, Board, IllegalMove, load_player
from gonnect.games import load_game, registry
from gonnect.games.conformance import check_game

GUIDE = (Path(__file__).parents[3] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
CROSSWAY, BRIDG_IT = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[:2]
STUCK = "C3 D3 A2 A3 A4 B1 C4 D1 A1 B4 C1 C2 D4 D2"


def with_rule(body, before=""):
    """The rule's body starts on line 5, if nothing comes `before` it."""
    rule = f"{before}def no_chequerboard(position, point):\n{body}\n\n\nclass"
    return re.sub(r"def no_chequerboard.*?\nclass", rule, CROSSWAY, flags=re.DOTALL)


def test_the_guides_crossway_is_short_conforms_and_passes_only_when_it_must(write):
    assert len(CROSSWAY.splitlines()) < 30
    check_game(write("crossway.py", CROSSWAY), 4)
    with pytest.raises(IllegalMove, match="chequerboard"):
        after("crossway", 4, "A1 B1 D4 A2 B2")
    with pytest.raises(IllegalMove, match="only a player with no placement"):
        after("crossway", 4, "pass")
    assert after("crossway", 4, STUCK).legal_moves() == ["pass"]
    assert after("crossway", 4, "A1 A4 B2 B4 C3 C4 D4").winner == "black"
    assert len(load_game("crossway", 4).symmetries) == 4
    check_game(type(load_game("crossway")), 5, games=1)


def test_a_game_may_say_what_becomes_of_a_player_with_no_placement(write):
    version = load_game(write("crossway.py", CROSSWAY), 4).version
    write("crossway.py", CROSSWAY.replace("    goals", '    when_stuck = "loses"\n    goals'))
    board = after("crossway.py", 4, STUCK)
    assert (board.winner, board.ending) == ("white", "no-move")
    assert board.game.version != version


@pytest.mark.parametrize("text", re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL), ids=len)
def test_the_guides_boards_conform(write, text):
    check_game(write("tiny.yaml", text), games=1)


def test_the_guides_bridg_it_conforms(write):
    check_game(write("bridg_it.py", BRIDG_IT), 3)
    assert (len(Board(3, "bridg-it").legal_moves()), len(load_game("bridg-it").symmetries)) == (
        13,
        4,
    )


@pytest.mark.slow
def test_a_rule_may_call_plain_helpers_and_break_the_boards_symmetry(write):
    helper = """def groups(position, point):
    found = [position.group(near) for near in position.neighbours(point)]
    return set([group for group in found if group >= 0])
"""
    body = """    if position.place(point) == (0, 1):
        return False
    return position.is_on_side(point, 2) or len(groups(position, point)) < 3"""
    check_game(write("odd.py", with_rule(body, helper)), 4)
    assert len(load_game("crossway", 4).symmetries) == 1
    assert "C2" not in after("crossway", 4, "B3 C1 D3").legal_moves()
    assert all(board["B1"] is None for board in random_steps("crossway", 4, seed=0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_rule("    return (point"), "line 5: '\\(' was never closed"),
        (with_rule("    return pont > 3"), "line 5: NameError.*pont"),
        (with_rule("    return sum(n for n in (1, 2))"), "line 5: .*no generators"),
        (with_rule("    return position.color(point)"), "line 5: this cannot be compiled.*color"),
        (CROSSWAY.replace("square(self.size", "square(self.siz"), "line 25: AttributeError"),
        (CROSSWAY.replace("    sizes = range(4, 20)\n", ""), "Crossway needs `sizes`"),
        (CROSSWAY.replace('"crossway"', '"hex"'), "a `name` of its own"),
        (CROSSWAY.replace("    allows", "    rule"), "line 15: .*a function as `allows`"),
        ("x = 1", "defines no game"),
        *(
            pytest.param(with_rule(body), message, marks=pytest.mark.slow)
            for body, message in [
                ("    point > 3", "before the first move, the game is over already"),
                ("    return (1, 1)[16 - position.empty_points]", "after .. .*raise IndexError"),
            ]
        ),
    ],
    ids=lambda text: text[-20:],
)
def test_a_mistake_gets_one_line(write, text, message):
    with pytest.raises(BadInput, match=message) as caught:
        load_game(write("crossway.py", text))
    assert "\n" not in str(caught.value)


@pytest.mark.slow
def test_a_rule_that_never_returns_is_no_hang(write):
    write(
        "loop.py", with_rule("    while position.empty_points == 13:\n        pass\n    return 1")
    )
    command = sys.executable, "-m", "gonnect", "match", "random", "random", "--game", "loop.py"
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2 and re.search("after .. .. .., its rules never", done.stderr)


def test_kernels_that_leave_no_move_and_no_end_are_shown_in_that_position(write, shared_data):
    write("slip.py", (shared_data / "faults" / "crossway-no-pass.py.txt").read_text())
    with pytest.raises(AssertionError, match=r"4x4 is broken: after (.. )+.., there is no legal"):
        check_game("slip.py")
    # Where the random games miss it, rollouts end all the same, and the board says so.
    [module] = (m for m in sys.modules.values() if "slip.py" in str(vars(m).get("__file__")))
    registry._from_files["crossway"] = lambda: module.Crossway
    board = after("crossway", 4, STUCK[:-3])
    assert load_player("rave@200").choose(board) in board.legal_moves()
    with pytest.raises(BadInput, match=f"after {STUCK}, there is no legal move"):
        board.play("D2")
