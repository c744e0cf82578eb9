"""Games that come from outside the run: to learn from, or to start from."""
