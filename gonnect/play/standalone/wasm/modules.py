"""The page's three modules. Those made from numba's kernels are slow to compile, and are kept."""

import hashlib
import inspect
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from platformdirs import user_cache_path

from gonnect.compiled.cache import kernel_digest
from gonnect.errors import BadInput, Failure
from gonnect.files import write_atomically
from gonnect.games import Game
from gonnect.games.contract import kernels_of
from gonnect.play.standalone.wasm.exports import Exports
from gonnect.play.standalone.wasm.layers import layer_exports
from gonnect.play.standalone.wasm.rules import SHARED_KERNELS, rules_exports
from gonnect.play.standalone.wasm.search import search_exports
from gonnect.play.standalone.wasm.toolchain import compile_module
from gonnect.search import merging, outcome, puct
from gonnect.search.settings import SearchSettings

Announce = Callable[[str], None]
"""Is told what is about to be compiled."""


def rules_module(game: Game, announce: Announce) -> bytes:
    """Games that have the same kernels share one."""
    kernels = *kernels_of(type(game)).values(), *SHARED_KERNELS
    try:
        return _cached(rules_exports, game, kernels, lambda: announce(game.name))
    except BadInput as error:
        raise BadInput(f"{game.name} cannot be played in a page: {error}") from None


def search_module(settings: SearchSettings, announce: Announce) -> bytes:
    growing = puct.select, merging.name_leaves, merging.merge, puct.back_up
    kernels = *growing, outcome.conclude, outcome.keep_near_best
    return _cached(search_exports, settings, kernels, lambda: announce("the search"), settings)


def layers_module(*, fused: bool) -> bytes:
    """A `fused` one multiplies and adds in one step, which needs relaxed SIMD."""
    return compile_module(layer_exports(fused), ",+relaxed-simd" * fused)


def _cached(
    exports: Callable[[Any], Exports],
    subject: object,
    kernels: Iterable[Any],
    announce: Callable[[], None],
    constants: object = None,
) -> bytes:
    """`kernels` and `constants` are all that the module takes from its `subject`.

    A file starts with the hash of the rest, so a damaged one is compiled again.
    """
    makers: list[Any] = [exports, Exports, compile_module]
    sources = [Path(inspect.getfile(maker)).read_bytes() for maker in makers]
    theirs = [kernel_digest(kernel.py_func) for kernel in kernels]
    key = repr((constants, theirs, sources, numba.__version__, llvmlite.__version__))
    folder = Path(numba.config.CACHE_DIR or user_cache_path("gonnect")) / "wasm"
    path = folder / hashlib.sha256(key.encode()).hexdigest()[:32]
    with suppress(OSError):
        digest, _, code = path.read_bytes().partition(b" ")
        if digest == _digest(code):
            return code
    announce()
    code = compile_module(_in_fresh_process(exports, subject))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, b" ".join([_digest(code), code]))
    return code


def _digest(code: bytes) -> bytes:
    return hashlib.sha256(code).hexdigest().encode()


def _in_fresh_process(exports: Callable[[Any], Exports], subject: object) -> Exports:
    """Kernels that this process has, or that its cache has, are optimised for this processor."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")} | {
            "NUMBA_OPT": "0",
            "NUMBA_CPU_NAME": "generic",
            "NUMBA_CACHE_DIR": folder,
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        }
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps((exports, subject)))
        command = [sys.executable, "-P", "-m", __name__, str(job)]
        done = subprocess.run(command, env=environment, capture_output=True, errors="replace")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
            raise Failure(f"the kernels could not be compiled for a page: {cause}")
        return pickle.loads(job.read_bytes())


def _do(job: Path) -> None:
    exports, subject = pickle.loads(job.read_bytes())
    job.write_bytes(pickle.dumps(exports(subject)))


if __name__ == "__main__":
    _do(Path(sys.argv[1]))
