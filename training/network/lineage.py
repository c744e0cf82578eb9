"""What a run's bots say of their making."""

from dataclasses import asdict, dataclass, field
from typing import Any

from gonnect.games import load_game
from gonnect.inference.bot_file import BotInfo

from ..config import TrainConfig
from ..events import Counters


@dataclass
class Lineage:
    sizes: list[int] = field(default_factory=list)
    """The boards trained on, the latest last."""
    inherited: dict[str, Any] = field(default_factory=lambda: asdict(Counters()))
    """The cost of the bot of `init=`."""

    def note_size(self, size: int) -> None:
        self.sizes = _ending_on(size, self.sizes)

    def info(self, config: TrainConfig, size: int, counters: Counters) -> BotInfo:
        """Of a bot that is meant for the board of `size`."""
        planes = load_game(config.game, size).plane_names(config.features)
        compute = {key: self.inherited[key] + count for key, count in asdict(counters).items()}
        sizes = _ending_on(size, self.sizes)
        return BotInfo(config.game, planes, dict(config.model), sizes, compute)


def _ending_on(size: int, sizes: list[int]) -> list[int]:
    return [*(other for other in sizes if other != size), size]
