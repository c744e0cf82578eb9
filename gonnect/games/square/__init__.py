"""Games of their own kind on square boards."""
