"""Exact values of positions, and how close a player comes to them."""
