"""From what a record says, in any format, to the game that was played."""
