"""Samples in, weights out."""
