"""Hydra configuration files for `gonnect train` and `gonnect bench`."""
