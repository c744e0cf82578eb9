"""Ways to play a bot: the terminal, GTP and the web page."""
