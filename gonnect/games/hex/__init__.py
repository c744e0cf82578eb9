"""Hex and its kin."""
