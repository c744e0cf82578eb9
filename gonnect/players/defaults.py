"""Who plays or judges when no player is named: the strongest that we have on that board."""

import json
import math
from functools import cache
from importlib.resources import files

from gonnect.games import load_game
from gonnect.games.registry import DEFAULT_GAME
from gonnect.players.locate import BUILTIN, has_shipped_bot

DEFAULT_SEARCH = "rave@10000"


def default_player(game: str, size: int | None = None) -> str:
    """The game's shipped bot, or rollout search if it has none or is outplayed on that board."""
    if not has_shipped_bot(game) or is_outplayed(game, size or load_game(game).size):
        return DEFAULT_SEARCH
    return BUILTIN if game == DEFAULT_GAME else f"{BUILTIN}:{game}"


def is_outplayed(game: str, size: int) -> bool:
    return size >= _outplayed_from().get(game, math.inf)


@cache
def _outplayed_from() -> dict[str, int]:
    """The least size on which rollout search beats a shipped bot, as the bots' page measures."""
    return json.loads((files("gonnect.models") / "pretrained/outplayed.json").read_bytes())
