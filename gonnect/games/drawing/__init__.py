"""Where a position's parts are drawn, for every view of it."""
