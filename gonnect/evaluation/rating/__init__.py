"""Many players on one Elo scale."""
