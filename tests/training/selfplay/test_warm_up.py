import os
import subprocess
import sys

RUN = """
import gc, sys
from numba.core.dispatcher import Dispatcher
from tiny import tiny_config
from gonnect.training import events, train

def loaded():
    kernels = (each for each in gc.get_objects() if issubclass(type(each), Dispatcher))
    return {(each.__name__, len(each.signatures)) for each in kernels if each.signatures}

def note(event):
    if isinstance(event, events.Started):
        at_start.update(loaded())
    elif isinstance(event, events.Measured) and event.counters.samples > 640:
        print(bool(at_start), sorted(loaded() - at_start))
        sys.exit()

at_start = set()
train(tiny_config(sys.argv[1], "samples=99999", "schedule.search.visits=[[2,5]]"), [note])
"""


def test_no_kernel_waits_to_be_compiled_until_the_clock_is_running(tmp_path):
    """In a process of its own, since other tests load every kernel."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = sys.executable, "-c", RUN, tmp_path / "run"
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout == "True []\n", done.stderr
