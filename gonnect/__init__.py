"""Gonnect Zero: self-play training for Gonnect and other connection games."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.errors import BadInput, IllegalMove

if TYPE_CHECKING:
    from gonnect.evaluation.calls import match, rate
    from gonnect.games import Board, VectorEnv
    from gonnect.players import load_player
    from gonnect.training.storage.archive import read_games

__all__ = [
    "BadInput",
    "Board",
    "IllegalMove",
    "VectorEnv",
    "load_player",
    "match",
    "rate",
    "read_games",
]

# A wheel has training/, models/ and configs/ inside this package. A checkout has them beside it.
if not Path(__file__).with_name("training").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Loaded on first use, so that `gonnect --help` does not wait for numba.
_HOMES = {
    "Board": "games",
    "VectorEnv": "games",
    "load_player": "players",
    "match": "evaluation.calls",
    "rate": "evaluation.calls",
    "read_games": "training.storage.archive",
}


def __getattr__(name: str) -> Any:
    if name in ("training", "pettingzoo"):
        return import_module(f"gonnect.{name}")
    if name in _HOMES:
        return getattr(import_module(f"gonnect.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'gonnect' has no attribute {name!r}")
