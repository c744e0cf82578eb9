"""The page of `gonnect serve`. The page keeps the game, and sends it with every request."""
