"""Self-play training. `train(load_config("size=7"))` is `gonnect train size=7` from Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import events

if TYPE_CHECKING:
    from .launch import train
    from .network.tensors import load_network, save_bot
    from .settings.composing import load_config

__all__ = ["events", "load_config", "load_network", "save_bot", "train"]

# Loaded on first use, so that reading a run's games needs no torch.
_HOMES = {
    "load_config": "settings.composing",
    "load_network": "network.tensors",
    "save_bot": "network.tensors",
    "train": "launch",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
