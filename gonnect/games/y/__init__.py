"""Y and its kin."""
