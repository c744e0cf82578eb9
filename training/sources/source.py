"""What the loop needs of a source of batches."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from torch import nn

from gonnect.games import Game

from ..events import Counters
from ..learning.learner import Learner
from ..machine import Machine
from ..replay.games import Games
from ..replay.samples import Batch
from ..selfplay.actor import Effort
from ..stage import Stage


class Played(NamedTuple):
    """The new games of one round."""

    games: Games
    effort: Effort


class Surroundings(NamedTuple):
    """What stays the same from stage to stage."""

    machine: Machine
    random: np.random.Generator
    must_stop: Callable[[], bool]
    note: Callable[[str], None]


class Source(Protocol):
    @property
    def board(self) -> Game:
        """The one that the run has reached."""

    @property
    def name(self) -> str: ...

    @property
    def is_idle(self) -> bool:
        """Whether the learner may use its cores."""

    @property
    def is_exhausted(self) -> bool:
        """Whether more of it would teach nothing."""

    def weights(self, learner: Learner) -> nn.Module:
        """Those that the run's bot is to have."""

    def under(self, stage: Stage) -> Self:
        """The next stage's, which takes over all that this one holds, and has yet to `start`."""

    def warm_up(self) -> None:
        """Compile its kernels."""

    def start(self, learner: Learner, now: Counters) -> None: ...

    def start_round(self, learner: Learner) -> int:
        """Returns how many steps the learner is to take meanwhile."""

    def draw(self) -> Batch[np.ndarray]: ...

    def finish_round(self, learner: Learner, now: Callable[[], Counters]) -> Played | None: ...

    def figures(self, learner: Learner, *, is_last: bool) -> dict[str, float]:
        """Its own metrics, and the learner's on games that it has not seen."""

    def warnings(self, learner: Learner, *, is_late: bool) -> dict[str, str]:
        """By their kinds."""

    def state_dict(self) -> tuple[dict[str, Any], Games]:
        """Plain values for a checkpoint, and the unfinished games."""

    def restore(
        self, state: dict[str, Any], shards: Iterable[Games], unfinished: Games
    ) -> None: ...

    def close(self) -> None: ...
