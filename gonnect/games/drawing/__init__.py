"""A `Scene` of a position on the `Layout` of its board, which every view draws."""
