"""Star and its kin: games that a score decides."""
