"""Gonnect: its rules and its input planes."""

from gonnect.games.gonnect.rules import Gonnect

__all__ = ["Gonnect"]
