"""Games on disk. A shard is written once and never changed."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from gonnect.compiled import allocating_kernel
from gonnect.errors import BadInput
from gonnect.files import check_version, write_atomically
from gonnect.games import Game, contract, load_game
from gonnect.games.batch import try_move
from gonnect.games.contract import Rules

from ..replay.games import COLUMN_KINDS, Games

FORMAT_VERSION = 1


def write_shard(path: Path, games: Games) -> None:
    """As `np.savez_compressed` does, but six times as fast: a GPU's games come by the megabyte."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, column in {"format_version": FORMAT_VERSION, **games._asdict()}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, column, allow_pickle=False)
    write_atomically(path, buffer.getvalue())


def read_shard(path: Path, game_name: str) -> Games:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            version, size = arrays["format_version"].item(), arrays["size"].item()
            columns = [arrays.get(name) for name in Games._fields[1:]]
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        TypeError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise BadInput(f"{path} is missing or damaged: {error}") from None
    check_version(path, version, FORMAT_VERSION)
    games = Games(size, *columns)
    if not _is_sound(games, load_game(game_name, size)):
        raise BadInput(f"{path} is damaged: it does not hold games of {game_name}")
    return games


def _is_sound(games: Games, game: Game) -> bool:
    """Kernels check no bounds, so nothing from a file reaches them unchecked."""
    if tuple(column.dtype for column in games[1:] if column is not None) != COLUMN_KINDS:
        return False
    shapes = [(games.lengths.size,)] * 3 + [(games.lengths.sum(),)] * 3
    return (
        [column.shape for column in games[1:]]
        == [*shapes, (games.has_policy.sum(), game.move_count)]
        and bool((games.lengths >= 0).all() and (np.abs(games.values) <= 1).all())
        and bool(games.policies.any(1).all())
        and _are_legal(game.rules, game.new_state(), games, game.move_count)
    )


@allocating_kernel
def _are_legal(rules: Rules, opening: np.ndarray, games: Games, move_count: int) -> bool:
    at = 0
    for game in range(len(games.lengths)):
        state = opening.copy()
        for _ in range(games.lengths[game]):
            if not try_move(rules, state, games.moves[at], move_count):
                return False
            at += 1
        if contract.result(rules, state) != games.results[game]:
            return False
    return True
