"""The games, the contract they share, and two ways to drive one: `Board` and `VectorEnv`."""

from gonnect.games.board import SWAP, Board
from gonnect.games.contract import Game
from gonnect.games.registry import load_game
from gonnect.games.vector_env import VectorEnv

__all__ = ["SWAP", "Board", "Game", "VectorEnv", "load_game"]
