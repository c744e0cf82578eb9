"""Two players against each other: paired games, their statistics and their records."""
