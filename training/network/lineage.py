"""What a run's bots say of their making."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile, BotInfo

from ..events import Counters
from ..stage import Stage


@dataclass
class Lineage:
    sizes: list[int] = field(default_factory=list)
    """The boards trained on, the latest last."""
    inherited: dict[str, Any] = field(default_factory=dict)
    """The cost of the bot of `init=`."""

    def note_size(self, size: int) -> None:
        self.sizes = _ending_on(size, self.sizes)

    def info(self, config: Stage, size: int, counters: Counters, work: float) -> BotInfo:
        """Of a bot that is meant for the board of `size`."""
        planes = load_game(config.game, size).plane_names(config.features)
        own = asdict(counters) | {"work": work}
        compute = {key: self.inherited.get(key, 0) + count for key, count in own.items()}
        sizes = _ending_on(size, self.sizes)
        return BotInfo(config.game, planes, dict(config.model), sizes, compute)


def cost_of(bot: BotFile) -> dict[str, float]:
    """A bot that does not record its work is taken to have had one network and one board."""
    cost: dict[str, Any] = vars(Counters()) | bot.info.compute
    if not all(type(n) in (int, float) and 0 <= n < 1e30 for n in cost.values()):
        raise BadInput("the bot is damaged: its record of what it cost is not a set of counts")
    weights = sum(math.prod(tensor.dims) for tensor in bot.model.graph.initializer)
    points = load_game(bot.info.game, *bot.info.sizes[-1:]).point_count
    return {"work": cost["samples"] * weights * points} | cost


def features_of(bot: BotFile) -> str:
    return features_in(bot.info)


def features_in(info: BotInfo) -> str:
    names = {count: name for name, count in load_game(info.game).feature_sets.items()}
    return names[len(info.planes)]


def _ending_on(size: int, sizes: list[int]) -> list[int]:
    return [*(other for other in sizes if other != size), size]
