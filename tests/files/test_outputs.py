import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from tiny import contents

from gonnect import Board
from gonnect.evaluation.matches.match import MatchGame
from gonnect.evaluation.matches.records import RecordFolder
from gonnect.outputs import Kind, write_output
from gonnect.players.locate import locate_bot
from gonnect.records import read_record
from gonnect.runs import Run

NOTES = Kind("notes", (".txt",), lambda path: path.read_text().startswith("notes"))
RATE = "rate uct@2 --baseline random --size 3 --precision 900 --results results"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{RATE} --csv a.onnx", "is not a table"),
        (f"{RATE} --csv new.onnx", "end its name in .csv"),
        (f"{RATE} --csv run/config.yaml", "is not a table"),
        (f"{RATE} --csv bot-by-link.csv", "is not a table"),
        (f"{RATE} --csv bot-without-suffix", "is not a table"),
        (f"{RATE} --csv results", "uses results already"),
        (f"{RATE} --csv locked.csv", "read-only"),
        (f"{RATE} --csv run/checkpoints/table.csv", "belongs to a run"),
        (f"{RATE} --csv loop", "neither a file nor a pipe"),
        (f"{RATE} --csv {'long' * 100}", "too long"),
        (f"{RATE} --results bot-without-suffix", "is not a file of results"),
        (f"{RATE} --plot g.pgf", "end its name in .png"),
        (f"{RATE} --plot text.png", "is not a picture"),
        ("rate ~nouser/x", "no home folder ~nouser"),
        ("export builtin bot.pt", "end its name in .onnx"),
        ("export builtin CHECKPOINT/bot.onnx", "belongs to a run"),
        ("export builtin checkpoint-by-link/bot.onnx", "belongs to a run"),
        ("export builtin run/bot.onnx", "belongs to a run"),
        ("export builtin text.onnx", "is not a bot"),
        ("export builtin ~nouser/x.onnx", "no home folder ~nouser"),
        ("match random random --sgf CHECKPOINT/games", "a run's checkpoints"),
        ("match random random --sgf a.onnx", "not a folder"),
        ("match random random --sgf ~nouser/x", "no home folder ~nouser"),
        ("openings rave@2 --plot CHECKPOINT/map.png", "belongs to a run"),
    ],
    ids=lambda text: text.removeprefix(RATE)[:50],
)
def test_a_slip_of_the_hand_changes_nothing(cli, run, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    for name in "a.onnx", "bot-without-suffix":
        shutil.copy(run / "bot.onnx", name)
    for name in "text.png", "text.onnx", "locked.csv":
        (tmp_path / name).write_text("player,elo,\n")
    (tmp_path / "locked.csv").chmod(0o444)
    links = {
        "bot-by-link.csv": "a.onnx",
        "loop": "loop",
        "checkpoint-by-link": Run(run).checkpoints()[0],
    }
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    before = contents(tmp_path)
    status, out, err = cli(*command.replace("CHECKPOINT", str(Run(run).checkpoints()[0])).split())
    assert (status, out, cause in err.splitlines()[-1]) == (2, "", True), err
    assert contents(tmp_path) == before


def test_an_output_replaces_its_own_kind(cli, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        assert cli(*RATE.split(), "--csv", "table.txt", "--plot", "plot.pdf")[0] == 0
    (tmp_path / "a.onnx").write_bytes(locate_bot("builtin").read_bytes()[:1000])
    assert cli("export", run, "a.onnx")[0] == 0
    assert (tmp_path / "a.onnx").read_bytes() == (run / "bot.onnx").read_bytes()


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    link, target = tmp_path / "link.txt", tmp_path / "target.txt"
    link.symlink_to(target)
    write_output(link, NOTES, b"notes 1")
    target.chmod(0o600)
    write_output(link, NOTES, b"notes 2")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("notes 2", 0o600)


def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=write_output, args=(pipe, NOTES, b"notes"), daemon=True).start()
    assert (pipe.read_text(), pipe.is_fifo()) == ("notes", True)


def test_standard_output_keeps_what_else_was_printed(capfd):
    print("before")
    write_output(Path("/dev/stdout"), NOTES, b"notes\n")
    print("after")
    assert capfd.readouterr().out == "before\nnotes\nafter\n"


def test_two_matches_in_one_folder_keep_all_their_games(tmp_path):
    folders = [RecordFolder(tmp_path, name, name) for name in "ab"]
    for number in 1, 0, 2:
        for folder in folders:
            folder.write(MatchGame(number, Board(3)))
    assert sorted(read_record(path).black for path in tmp_path.iterdir()) == [*"aaabbb"]


@pytest.mark.parametrize(
    ("backend", "chosen"), [("module://matplotlib_inline.backend_inline", None), ("svg", "svg")]
)
def test_pictures_need_no_back_end_and_leave_the_choice_of_one_alone(backend, chosen):
    program = "import gonnect.evaluation.pictures, matplotlib as m; print(m.get_backend())"
    printed = subprocess.check_output(
        [sys.executable, "-c", program if chosen else program.partition(";")[0]],
        env=os.environ | {"MPLBACKEND": backend},
        text=True,
    )
    assert printed.strip() == (chosen or "")
