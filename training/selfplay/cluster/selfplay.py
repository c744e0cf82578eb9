"""Self-play by remote actors, which may join, die and return while the run goes on."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
from torch import nn

from gonnect.errors import Failure
from gonnect.games import Game
from gonnect.inference.calibration import Calibration

from ...replay.games import Games, joined, no_games, split
from ...stage import Stage
from ..actor import Effort
from .placement import Slot, rounds_ahead, slots
from .remote_actor import RemoteActor, Round, Weights

_RETRY_SECONDS = 5
_MOST_FAILED_STARTS = 3


@dataclass
class _Remote:
    handle: Any
    unfinished: Any
    """A reference to its games as they stood after the last round that was collected."""
    rounds: deque[list[Any]] = field(default_factory=deque)
    waited: float = 0.0
    """The seconds for which its last round waited for the network."""
    has_played: bool = False
    has_wound_down: bool = False


class ClusterSelfPlay:
    """A round here is whatever the actors have finished, from one round of one actor up."""

    backend_name = "each actor's fastest back end, on Ray"
    is_idle = False  # The actors' cores cannot be lent to the learner.

    def __init__(
        self,
        game: Game,
        config: Stage,
        seed: np.random.SeedSequence,
        must_stop: Callable[[], bool],
        warn: Callable[[str], None],
        openings: Sequence[np.ndarray] = (),
    ) -> None:
        self._openings = openings
        self.game, self._config = game, config
        self._seed, self._must_stop, self._warn = seed, must_stop, warn
        self._home = ray.get_runtime_context().get_node_id()
        self._remotes: dict[Slot, _Remote] = {}
        self._resting: dict[Slot, float] = {}
        self._orphans = [no_games(game)]  # Unfinished games that no actor has.
        self._failed_starts = self._dropped = self._staleness = 0
        self._is_alone = self._winds_down = False

    def publish(self, network: nn.Module, calibration: Calibration, version: int) -> None:
        tensors = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
        self._version, self._weights = version, ray.put(Weights(version, tensors, calibration))

    def start_round(self) -> None:
        self._recruit()
        waits = {slot: remote.waited for slot, remote in self._remotes.items()}
        for slot, ahead in rounds_ahead(waits, self._home).items():
            remote = self._remotes[slot]
            while len(remote.rounds) < ahead:
                remote.rounds.append(
                    remote.handle.play.options(num_returns=2).remote(
                        self._weights, self._winds_down
                    )
                )

    def finish_round(self) -> tuple[Games, Effort]:
        """Waits a second at most, so that a stop or a new node is soon noticed."""
        if due := [remote.rounds[0][0] for remote in self._remotes.values()]:
            ray.wait(due, timeout=0 if self._must_stop() else 1)
        else:
            time.sleep(1)
        rounds = [played for slot in list(self._remotes) for played in self._collect(slot)]
        oldest = self._version - self._config.cluster.max_staleness
        fresh = [played for played in rounds if played.version >= oldest]
        self._dropped += len(rounds) - len(fresh)
        self._staleness = max([self._staleness, *(self._version - p.version for p in fresh)])
        games = joined([no_games(self.game), *(played.games for played in fresh)])
        return games, sum((played.effort for played in rounds), Effort())

    def take_figures(self) -> dict[str, float]:
        staleness, self._staleness = self._staleness, 0
        return {
            "cluster/actors": sum(remote.has_played for remote in self._remotes.values()),
            "cluster/staleness": staleness,
            "cluster/dropped_rounds": self._dropped,
        }

    def unfinished(self) -> Games:
        """Those of actors that answer within three seconds."""
        references = [remote.unfinished for remote in self._remotes.values()]
        parts = list(self._orphans)
        for reference in ray.wait(references, num_returns=len(references), timeout=3)[0]:
            with suppress(RayError):
                parts.append(ray.get(reference, timeout=1))
        return joined(parts)

    def take_up(self, games: Games) -> None:
        self._orphans.append(games)

    def wind_down(self) -> bool:
        self._winds_down = True
        return all(remote.has_wound_down for remote in self._remotes.values())

    def close(self) -> None:
        for remote in self._remotes.values():
            ray.kill(remote.handle)

    def _recruit(self) -> None:
        nodes = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
        wanted = slots(nodes, self._home, self._config.cluster)
        if not wanted and not self._is_alone:
            self._warn("The cluster has no node for an actor. Waiting for one to join.")
        self._is_alone = not wanted
        for slot in self._remotes.keys() - wanted:
            self._dismiss(slot, "its place in the cluster is gone")
        rested = (slot for slot in wanted if time.monotonic() >= self._resting.get(slot, 0))
        if vacant := [slot for slot in rested if slot not in self._remotes]:
            shares, self._orphans = split(joined(self._orphans), len(vacant)), [no_games(self.game)]
            for slot, games in zip(vacant, shares, strict=True):
                self._remotes[slot] = self._start(slot, ray.put(games))

    def _start(self, slot: Slot, unfinished: Any) -> _Remote:
        where = NodeAffinitySchedulingStrategy(slot.node, soft=False)
        kind = ray.remote(num_cpus=slot.cpus, num_gpus=slot.gpus, scheduling_strategy=where)
        arguments = self.game, self._config, slot.cpus, slot.gpus, self._seed.spawn(1)[0]
        return _Remote(kind(RemoteActor).remote(*arguments, unfinished, self._openings), unfinished)

    def _collect(self, slot: Slot) -> list[Round]:
        remote, rounds = self._remotes[slot], []
        try:
            while remote.rounds and ray.wait(remote.rounds[0][:1], timeout=0)[0]:
                played, remote.unfinished = remote.rounds.popleft()
                rounds.append(ray.get(played))
                remote.waited = rounds[-1].effort.network_seconds
                remote.has_wound_down = rounds[-1].has_wound_down
                remote.has_played, self._failed_starts = True, 0
        except RayError as error:
            reason = str(error).strip().splitlines()[-1]
            self._dismiss(slot, reason)
            self._failed_starts += not remote.has_played
            if self._failed_starts >= _MOST_FAILED_STARTS and not self._remotes:
                raise Failure(f"the cluster's actors fail to start: {reason}") from None
        return rounds

    def _dismiss(self, slot: Slot, reason: str) -> None:
        ray.kill(self._remotes.pop(slot).handle)
        self._resting[slot] = time.monotonic() + _RETRY_SECONDS
        self._warn(f"Going on without an actor on node {slot.node[:8]}: {reason}")
