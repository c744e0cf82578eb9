"""Reading and writing games: SGF and move lists."""
