"""A bot says so, once and through every door, on a board that it has not learned."""

import io
import json
from dataclasses import replace

import pytest

import gonnect
from gonnect.errors import UnknownBoard
from gonnect.inference.bot_file import BotFile
from gonnect.runs import Run

NOTICE = "not trained on 5x5, only up to 4x4"


@pytest.mark.parametrize(
    "command",
    [
        "match builtin@1 run@1 --games 2",
        "rate run@1 builtin@1 --baseline random --games 4 --results r.jsonl",
        "analyze records --player run@1",
        "analyze records/a.txt --player run@1",
        "openings run@1",
    ],
)
def test_a_command_says_so_once(cli, run, monkeypatch, command):
    monkeypatch.chdir(run.parent)
    (run.parent / "records").mkdir()
    (run.parent / "records" / "a.txt").write_text("C3 B2 D2")
    status, _, err = cli(*command.split(), "--size", 5)
    assert (status, err.count(NOTICE), "Warning" in err) == (0, 1, False)
    assert "not trained" not in cli(*command.split(), "--size", 4)[2]


def test_gtp_says_so_after_boardsize(cli, finished_run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"boardsize 5\nboardsize 5\n")))
    _, out, err = cli("gtp", f"{finished_run}@1")
    assert (err.count(NOTICE), out) == (1, "= \n\n= \n\n")


@pytest.mark.parametrize(
    "use",
    [
        lambda bot: gonnect.match("random", bot, size=5, games=4),
        lambda bot: bot.choose(gonnect.Board(5)),
        lambda bot: bot.evaluate([gonnect.Board(5)]),
    ],
)
def test_python_warns_once(finished_run, use):
    with pytest.warns(UnknownBoard, match=NOTICE) as caught:
        use(gonnect.load_player(f"{finished_run}@1"))
    assert len(caught) == 1


def test_no_opening_is_called_fair(cli, finished_run):
    command = "openings", f"{finished_run}@1", "--size"
    assert "Fairest" not in cli(*command, 5)[1]
    assert "should" not in cli(*command, 5, "--moves", "C3")[1]
    assert [bool(json.loads(cli(*command, n, "--json")[1])["fairest"]) for n in (5, 4)] == [0, 1]


def test_a_best_checkpoint_from_the_curriculum_plays_on_the_runs_board(cli, run):
    first = Run(run).checkpoints()[0]
    bot = BotFile.read(first / "bot.onnx")
    small = BotFile.create(bot.model, replace(bot.info, sizes=[3]))
    (first / "bot.onnx").write_bytes(small.to_bytes())
    Run(run).ratings.write_text(json.dumps({"best": first.name}))
    _, out, err = cli("match", f"{run}:best@1", "random", "--games", 2, "--json")
    assert (json.loads(out)["size"], "only up to 3x3" in err) == (4, True)
