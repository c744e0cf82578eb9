"""What a plan goes on from: nothing, the bot of `init=`, or a run's last checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..events import Counters


@dataclass(frozen=True)
class Start:
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those in force and the steps ahead, or as many as a bot tells. By dotted keys."""
    work: float | None = None
    """All that went into the weights, if there are any."""
    spent: Counters = field(default_factory=Counters)
    """Of this run's budget."""
    size: int = 0
    """The board that the run has reached."""
    learned: Sequence[int] = ()
    """The boards that the bot of `init=` was trained on."""
