"""Self-play on this machine's cores, in rounds that run while the learner trains."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

import numpy as np
from torch import nn

from gonnect.games import Game
from gonnect.inference.backends import Backend, BackendChoice
from gonnect.inference.calibration import Calibration
from gonnect.search import Evaluator
from gonnect.search.cache import CachedEvaluator
from gonnect.system.threads import wait_for

from ..network.devices import use_threads
from ..replay.games import Games, joined
from ..sizing import Sizing
from ..stage import Stage
from . import in_play
from .actor import Actor, Effort, Lane

_SLICE_BATCHES = 8


class SelfPlay(Protocol):
    """Takes versions of the weights, and gives games."""

    game: Game

    @property
    def backend_name(self) -> str: ...

    @property
    def is_idle(self) -> bool:
        """Whether the round is played, so that the learner may use its cores."""

    def publish(self, network: nn.Module, calibration: Calibration, version: int) -> None:
        """Play with these weights from now on."""

    def start_round(self) -> None: ...

    def finish_round(self) -> tuple[Games, Effort]: ...

    def take_figures(self) -> dict[str, float]:
        """Metrics of its own, since the last call."""

    def unfinished(self) -> Games: ...

    def take_up(self, games: Games) -> None:
        """Go on with games from `unfinished`, before the first round."""

    def wind_down(self) -> bool:
        """From now on begin no games. True once those in play have ended."""

    def close(self) -> None: ...


class LocalSelfPlay:
    """In a round each actor runs a fixed number of batches on one version of the weights.

    Threads take actors in turn, a slice at a time. So all actors end together, however many
    threads there are, and the learner's cores can join in as soon as it is done.
    """

    def __init__(
        self,
        game: Game,
        config: Stage,
        sizing: Sizing,
        backends: BackendChoice[nn.Module],
        seed: np.random.SeedSequence,
        must_stop: Callable[[], bool],
        openings: Sequence[np.ndarray] = (),
    ) -> None:
        self.game, self._openings = game, openings
        self._config, self._sizing, self._backends = config, sizing, backends
        self._must_stop = must_stop
        self._seeds = seed.spawn(sizing.actors)
        self._actors: list[Actor] = []
        self._backend: Backend[nn.Module] | None = None
        self._pool = ThreadPoolExecutor(sizing.actors, "self-play", use_threads, (1,))
        self._waiting: deque[tuple[Actor, int]] = deque()
        self._threads: list[Future[None]] = []
        self._abandoned = False
        self._is_outdated = False  # Whether the lanes have an old back end, or old answers.

    @property
    def backend_name(self) -> str:
        return self._backend.name if self._backend else ""

    @property
    def is_idle(self) -> bool:
        return not self._waiting and all(thread.done() for thread in self._threads)

    def publish(self, network: nn.Module, calibration: Calibration, version: int) -> None:
        before, self._backend = self._backend, self._backends.load(network, calibration)
        if self._actors and (self._sizing.cached or self._backend is not before):
            self._is_outdated = True
        self._shape = (self._sizing.batch, *calibration.planes.shape[1:])
        while self._seeds:
            evaluators = [self._evaluator() for _ in range(self._sizing.lanes)]
            details = self._seeds.pop(), self._openings, self._sizing.games
            self._actors.append(Actor(self.game, self._config, evaluators, *details))

    def start_round(self) -> None:
        if self._is_outdated:
            self._is_outdated = False
            for lane in self._lanes():
                lane.search.evaluator = self._evaluator()
        self._waiting.extend((actor, self._config.selfplay.round_batches) for actor in self._actors)
        self._add_threads(self._sizing.threads - self._sizing.learner_threads)

    def finish_round(self) -> tuple[Games, Effort]:
        self._add_threads(self._sizing.learner_threads - 1)
        use_threads(1)
        self._work()
        while self._threads:
            wait_for([self._threads.pop()])
        games, efforts = zip(*(actor.take() for actor in self._actors), strict=True)
        return joined(games), sum(efforts, Effort())

    def take_figures(self) -> dict[str, float]:
        return {"speed/int8": float(self.backend_name == "int8")}

    def unfinished(self) -> Games:
        return joined([lane.unfinished() for lane in self._lanes()])

    def take_up(self, games: Games) -> None:
        for number, lane in enumerate(self._lanes()):
            in_play.read_in(self.game.rules, lane.games, games, number * self._sizing.games)

    def wind_down(self) -> bool:
        for lane in self._lanes():
            lane.wind_down()
        return all(lane.games.is_retired.all() for lane in self._lanes())

    def close(self) -> None:
        self._abandoned = True
        self._pool.shutdown()

    def _evaluator(self) -> Evaluator:
        assert self._backend is not None
        network, cached = self._backend.evaluator(self._shape), self._sizing.cached
        return CachedEvaluator(network, self.game.move_count, cached) if cached else network

    def _lanes(self) -> list[Lane]:
        return [lane for actor in self._actors for lane in actor.lanes]

    def _add_threads(self, count: int) -> None:
        self._threads += [self._pool.submit(self._work) for _ in range(count)]

    def _work(self) -> None:
        while turn := self._next_turn():
            actor, batches = turn
            if batches > 0 and not (self._must_stop() or self._abandoned):
                actor.play(min(batches, _SLICE_BATCHES))
                self._waiting.append((actor, batches - _SLICE_BATCHES))
            else:
                actor.settle()

    def _next_turn(self) -> tuple[Actor, int] | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None
