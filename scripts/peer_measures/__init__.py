"""For each system, functions that take a number of seconds and return a rate."""
