"""matplotlib figures, and their way into files. None needs a screen or pyplot's global state."""

import os
import sys
from contextlib import suppress

from gonnect.system.patching import environment

# matplotlib fails on import if MPLBACKEND names a back end that is not installed, as a notebook's
# may. We use none, but the program around us might, so one that is installed is still chosen.
if (_backend := os.environ.get("MPLBACKEND")) and "matplotlib" not in sys.modules:
    with environment(MPLBACKEND=""):
        import matplotlib
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
