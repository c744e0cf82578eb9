"""What a plan goes on from: nothing, the bot of `init=`, or a run's last checkpoint."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile

from ..events import Counters


@dataclass(frozen=True)
class Start:
    architecture: dict[str, Any] | None = None
    work: float = 0.0
    """All that went into the weights."""
    spent: Counters = field(default_factory=Counters)
    """Of this run's budget."""

    @classmethod
    def at(cls, bot: BotFile, spent: Counters | None = None) -> Self:
        return cls(bot.info.architecture, cost_of(bot)["work"], spent or Counters())


def cost_of(bot: BotFile) -> dict[str, float]:
    """A bot that does not record its work is taken to have had one network and one board."""
    cost: dict[str, Any] = vars(Counters()) | bot.info.compute
    if not all(type(n) in (int, float) and 0 <= n < 1e30 for n in cost.values()):
        raise BadInput("the bot is damaged: its record of what it cost is not a set of counts")
    weights = sum(math.prod(tensor.dims) for tensor in bot.model.graph.initializer)
    points = load_game(bot.info.game, *bot.info.sizes[-1:]).point_count
    return {"work": cost["samples"] * weights * points} | cost
