"""Self-play training. `train(load_config("size=7"))` is `gonnect train size=7` from Python."""

from gonnect.training.config import TrainConfig
from gonnect.training.settings import load_config
from gonnect.training.trainer import train

__all__ = ["TrainConfig", "load_config", "train"]
