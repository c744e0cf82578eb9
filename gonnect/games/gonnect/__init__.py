"""Gonnect: its rules, its input planes and its drills."""

from gonnect.games.gonnect.rules import Gonnect

__all__ = ["Gonnect"]
