"""Choosing a run's settings from its board, its budget and its device, and changing them on cue."""
