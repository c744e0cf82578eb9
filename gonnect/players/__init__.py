"""Players: random, rollout search, network bots, outside engines, and the specs naming them."""

from gonnect.players.defaults import default_player
from gonnect.players.player import Analysis, Analyst, Budget, Candidate, Forfeit, Player
from gonnect.players.specs import load_player

__all__ = [
    "Analysis",
    "Analyst",
    "Budget",
    "Candidate",
    "Forfeit",
    "Player",
    "default_player",
    "load_player",
]
