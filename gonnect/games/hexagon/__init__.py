"""Games of shapes on a hexagon."""
