"""Writing TensorBoard's files without TensorFlow."""

import sys
from types import ModuleType


def keep_tensorflow_out() -> None:
    """Call it before importing a writer. TensorBoard takes this module as the order to.

    It would load TensorFlow wherever that is installed, which costs 470 MB and can crash torch's
    first optimizer (tensorflow#124205).
    """
    sys.modules.setdefault(name := "tensorboard.compat.notf", ModuleType(name))
