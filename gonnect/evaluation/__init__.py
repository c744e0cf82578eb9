"""Matches, ratings, the solver, opening maps and game review."""
