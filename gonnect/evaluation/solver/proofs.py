"""The solver's proven positions on disk, so that a long proof can be taken up again."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.table import OPEN, add_proofs
from gonnect.files import check_version
from gonnect.outputs import Kind, check_output, write_output

FORMAT_VERSION = 1


def _holds_proofs(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return "proven_values.npy" in archive.namelist()


PROOFS = Kind("a file of proofs", (".npz",), _holds_proofs)


@contextmanager
def kept_in(path: Path, solver: Solver) -> Iterator[None]:
    """The solver starts with the file's proofs, and they are saved however it ends."""
    file = check_output(path, PROOFS)
    if file.is_file() and file.stat().st_size:
        load_proofs(file, solver)
    try:
        yield
    finally:
        write_output(path, PROOFS, _to_bytes(solver))


def load_proofs(path: Path, solver: Solver) -> None:
    table = solver.table
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > table.keys.nbytes + 2**30:
            raise BadInput(f"{path} holds more proofs than fit; raise --memory")
    try:
        with np.load(path) as arrays:
            check_version(path, arrays["format_version"].item(), FORMAT_VERSION)
            board = f"{arrays['game']} size {arrays['size']}"
            version = str(arrays.get("game_version", solver.game.version))
            keys, values = arrays["proven_keys"], arrays["proven_values"]
    except BadInput:
        raise
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise BadInput(f"{path} is damaged: {error}") from None
    if board != f"{solver.game.name} size {solver.game.size}":
        raise BadInput(f"{path} holds proofs for {board[:60]}, not {solver.game}")
    if version != solver.game.version:
        raise BadInput(f"The game has changed: {path} holds proofs for another version of it")
    shapes = (keys.dtype, keys.shape, values.dtype, values.ndim)
    if shapes != (np.uint64, (values.size, table.keys.shape[1]), np.int8, 1):
        raise BadInput(f"{path} is damaged: its arrays do not fit {solver.game}")
    if (abs(values) != 1).any():
        raise BadInput(f"{path} is damaged: a value is neither a win nor a loss")
    if len(keys) > len(table.entries) - solver.positions:
        raise BadInput(f"{path} holds more proofs than fit; raise --memory")
    add_proofs(table, np.ascontiguousarray(keys), values)


def _to_bytes(solver: Solver) -> bytes:
    values, data = solver.table.entries["value"][: solver.positions], io.BytesIO()
    np.savez(
        data,
        format_version=FORMAT_VERSION,
        game=solver.game.name,
        size=solver.game.size,
        game_version=solver.game.version,
        proven_keys=solver.table.keys[: solver.positions][values != OPEN],
        proven_values=values[values != OPEN],
    )
    return data.getvalue()
