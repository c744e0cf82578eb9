import os
import signal
import subprocess
import sys
import threading
from subprocess import PIPE, STDOUT

import pytest
from tiny import metrics, newest

from gonnect.system.stopping import stop_on_signals, stoppable

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"]

# A command that says one line, and then waits in a read for ever.
SILENT = """
import os, sys, gonnect.cli as cli
cli._dispatch = lambda argv: (print("ready", flush=True), os.read(os.pipe()[0], 1))
sys.exit(cli.main(["match"]))
"""


@pytest.mark.parametrize("how", [*SIGNALS, "closed pipe"])
def test_every_way_to_stop_ends_a_command_without_a_traceback(how):
    with subprocess.Popen([sys.executable, "-c", SILENT], stdout=PIPE, stderr=PIPE) as command:
        command.stdout.readline()
        if how in SIGNALS:
            command.send_signal(getattr(signal, how))
        else:
            command.stdout.close()
        said = b"gonnect: interrupted\n" if how in SIGNALS else b""
        assert (command.stderr.read(), command.wait()) == (said, 1)


@pytest.mark.parametrize("name", SIGNALS)
def test_work_that_saves_takes_a_signal_as_an_event(name):
    with stoppable(), stop_on_signals(stop := threading.Event()):
        signal.raise_signal(getattr(signal, name))
        assert stop.is_set()


def test_nohup_is_respected():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with stop_on_signals(stop := threading.Event()):
            signal.raise_signal(signal.SIGHUP)
    finally:
        signal.signal(signal.SIGHUP, before)
    assert not stop.is_set()


def test_a_ctrl_c_that_python_drops_is_pressed_again():
    class Finalized:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), stoppable():
        Finalized()
        threading.Event().wait(60)


def test_training_saves_when_its_reader_leaves(run):
    command = [sys.executable, "-m", "gonnect", "train", f"resume={run}", "samples=null"]
    before = newest(run).state["seconds"]
    with subprocess.Popen(command, stdout=PIPE, stderr=STDOUT, text=True) as trainer:
        assert any("To go on" in line for line in trainer.stdout)
        trainer.stdout.close()
    assert trainer.returncode == 0
    assert newest(run).state["seconds"] > before
    assert newest(run).state["learner"]["samples"] == metrics(run)[-1]["samples"]
