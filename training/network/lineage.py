"""What a run's bots say of their making."""

from dataclasses import asdict, dataclass, field
from typing import Any

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile, BotInfo

from ..config import TrainConfig
from ..events import Counters


@dataclass
class Lineage:
    sizes: list[int] = field(default_factory=list)
    """The boards trained on, the latest last."""
    inherited: dict[str, Any] = field(default_factory=dict)
    """The cost of the bot of `init=`."""

    def note_size(self, size: int) -> None:
        self.sizes = _ending_on(size, self.sizes)

    def info(self, config: TrainConfig, size: int, counters: Counters, work: float) -> BotInfo:
        """Of a bot that is meant for the board of `size`."""
        planes = load_game(config.game, size).plane_names(config.features)
        own = asdict(counters) | {"work": work}
        compute = {key: self.inherited.get(key, 0) + count for key, count in own.items()}
        sizes = _ending_on(size, self.sizes)
        return BotInfo(config.game, planes, dict(config.model), sizes, compute)


def features_of(bot: BotFile) -> str:
    names = {count: name for name, count in load_game(bot.info.game).feature_sets.items()}
    return names[len(bot.info.planes)]


def _ending_on(size: int, sizes: list[int]) -> list[int]:
    return [*(other for other in sizes if other != size), size]
