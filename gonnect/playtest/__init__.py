"""Is a game any good? Train a bot for it, let that play, and say what the games show."""
