"""Self-play training. `train(load_config("size=7"))` is `gonnect train size=7` from Python."""

from .config import TrainConfig
from .launch import train
from .settings.composing import load_config

__all__ = ["TrainConfig", "load_config", "train"]
