"""A player as an engine of the Go Text Protocol."""
