"""For each system, functions that take a game and a number of seconds, and return a rate."""
