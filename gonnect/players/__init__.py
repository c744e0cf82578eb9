"""Players: random, rollout search, network bots, outside engines, and the specs naming them."""

from gonnect.players.player import Analysis, Analyst, Budget, Candidate, Forfeit, Player
from gonnect.players.specs import DEFAULT_PLAYER, load_player

__all__ = [
    "DEFAULT_PLAYER",
    "Analysis",
    "Analyst",
    "Budget",
    "Candidate",
    "Forfeit",
    "Player",
    "load_player",
]
