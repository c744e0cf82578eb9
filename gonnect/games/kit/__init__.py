"""What games are made from: boards, groups, distances and the usual planes."""
