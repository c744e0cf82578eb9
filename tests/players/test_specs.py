import json
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gonnect import BadInput, load_player
from gonnect.players import Budget
from gonnect.players.locate import locate_bot
from gonnect.players.specs import written_budget


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "me@home" / "a run"
    for place in folder, folder / "checkpoints" / "0100":
        place.mkdir(parents=True)
        shutil.copy(locate_bot("builtin"), place / "bot.onnx")
    return folder


@pytest.mark.parametrize(
    ("spec", "name", "budget"),
    [
        ("builtin", "builtin@200", Budget(200)),
        (" builtin@1 ", "builtin@1", Budget(1)),
        ("builtin@0.5S", "builtin@0.5s", Budget(seconds=0.5)),
        ("builtin@c=2", "builtin@200,c=2", Budget(200)),
        ("RAVE", "rave@1000", Budget(1000)),
        ("uct@2s", "uct@2s", Budget(seconds=2)),
    ],
)
def test_a_spec_gives_a_name_and_a_budget(spec, name, budget):
    player = load_player(spec)
    assert (player.name, player.budget) == (name, budget)


def test_settings_follow_the_budget():
    style = load_player("builtin@50, C=1.5,exact=true,variety=0").style
    assert (style.c, style.exact, style.variety, style.caution) == (1.5, True, 0, 0.6)
    assert load_player("builtin@1").style == load_player("builtin@1s").style


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("", "names no player"),
        ("@5", "names no player"),
        ("rave@0", "after @"),
        ("rave@many", "after @"),
        ("builtin@-1s", "after @"),
        ("builtin@nans", "after @"),
        ("builtin@99999999999", "after @"),
        ("builtin@9,speed=1", "no setting 'speed'"),
        ("builtin@9,c=nan", "takes a number"),
        ("rave@9,c=1", "takes no settings"),
        ("random@9", "takes no budget"),
        ("no/such/run", "there is no bot"),
        ("no/such/run:best", "there is no run"),
        ("~nobody-of-that-name/bot.onnx", "there is no bot"),
        pytest.param("a@b/" + "c" * 5000 + "@1", "names no player", id="too long"),
        ("gtp,first=red:engine", "first=white"),
        ("gtp:", "comes the command"),
        ("gtp,timeout=0:engine", "in seconds"),
        ("gtp,speed=1:engine", "in seconds"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, cause):
    with pytest.raises(BadInput, match=cause):
        load_player(spec)


@given(
    st.lists(st.sampled_from([*"@,=:.~/ s19\0²é", "rave", "gtp", "best", "x" * 300]), max_size=6)
)
def test_any_spec_gives_a_player_or_a_message(parts):
    with suppress(BadInput):
        assert load_player("".join(parts)).name


def test_a_bot_is_the_same_player_wherever_it_lies(run):
    (run / "ratings.json").write_text(json.dumps({"best": "0100"}))
    specs = [run, f"{run}@200", run / "bot.onnx", run / "checkpoints" / "0100", f"{run}:best@200"]
    assert {load_player(spec).identity for spec in specs} == {load_player("builtin").identity}
    assert load_player("builtin@201").identity != load_player("builtin").identity


def test_the_best_of_an_unrated_run_says_how_to_rate_it(run):
    with pytest.raises(BadInput, match="gonnect rate"):
        load_player(f"{run}:best")


def test_an_engines_command_is_kept_whole():
    assert load_player("gtp:engine builtin@5,c=2 C:\\x").name == "gtp:engine builtin@5,c=2 C:\\x"


def test_only_a_budget_that_is_spelt_out_is_a_written_one():
    specs = "builtin", "builtin@c=2", "gtp:engine a@5", "builtin@50,c=2"
    assert [written_budget(spec) for spec in specs] == [Budget(), Budget(), Budget(), Budget(50)]


def test_playing_never_imports_torch():
    program = (
        "import sys; from gonnect.cli import main\n"
        "assert main(['gtp', 'builtin@5', '--size', '5']) == 0\n"
        "assert main(['play', 'builtin@5', '--size', '5', '--colour', 'white']) == 0\n"
        "sys.exit('torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=b"genmove b\n", capture_output=True
    )
    assert (done.returncode, done.stdout[:2]) == (0, b"= "), done.stderr
