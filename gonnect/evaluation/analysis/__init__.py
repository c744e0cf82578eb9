"""What a player makes of openings and of played games."""
