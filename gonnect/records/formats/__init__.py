"""A reader for each way in which games are written down. Each gives transcripts."""
