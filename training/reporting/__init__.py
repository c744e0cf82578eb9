"""A run's figures, and the listeners that keep them."""
