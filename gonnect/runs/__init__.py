"""A run on disk, free of torch: its folder, its history, and the formats of earlier releases."""

from gonnect.runs.folder import Run

__all__ = ["Run"]
