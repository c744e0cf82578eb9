"""The edge where Hydra's configs become a checked `TrainConfig`. Hydra goes no further in."""
