"""Games that are files: a board in YAML, or rules in Python. docs/adding-a-game.md is the guide."""
