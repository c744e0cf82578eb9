"""What runs on a cluster's nodes: the self-play of one machine, a round at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from gonnect.games import Game
from gonnect.inference.calibration import Calibration

from ...machine import Machine
from ...network.backends import selfplay_backends
from ...network.devices import use_threads
from ...network.export import Exporter
from ...network.plugins import build_network
from ...replay.games import Games, joined
from ...sizing import size_run
from ...stage import Stage
from ..actor import Effort
from ..local import LocalSelfPlay


class Weights(NamedTuple):
    version: int
    """The samples that they were trained on."""
    tensors: dict[str, np.ndarray]
    calibration: Calibration


class Round(NamedTuple):
    version: int
    games: Games
    effort: Effort
    has_wound_down: bool


class RemoteActor:
    def __init__(
        self,
        game: Game,
        config: Stage,
        cpus: int,
        gpus: int,
        seed: np.random.SeedSequence,
        unfinished: Games | None,
        openings: Sequence[np.ndarray] = (),
    ) -> None:
        config = replace(config, cluster=replace(config.cluster, kind="local"))
        machine = Machine.here("auto" if gpus else "cpu", cpus)  # Ray counts GPUs of any make.
        if not machine.on_cpu:  # It would keep a core for a learner, and there is none here.
            machine = replace(machine, cores=cpus + 1)
        planes = game.plane_count(config.features)
        use_threads(1)
        self._network = build_network(config.model, game, planes).eval()
        exporter = Exporter(self._network, game, planes)
        backends = selfplay_backends(config.selfplay, machine.device, exporter)
        sizing = size_run(config, machine, game.size)
        self._selfplay = LocalSelfPlay(
            game, config, sizing, backends, seed, lambda: False, openings
        )
        self._unfinished, self._version = unfinished, -1

    def play(self, weights: Weights, winds_down: bool) -> tuple[Round, Games]:
        """Returns the unfinished games apart, so that they travel only for a checkpoint."""
        selfplay = self._selfplay
        if weights.version != self._version:
            self._network.load_state_dict({k: torch.tensor(v) for k, v in weights.tensors.items()})
            selfplay.publish(self._network, weights.calibration, weights.version)
            self._version = weights.version
        if self._unfinished:  # From the object store they come read-only, which kernels refuse.
            selfplay.take_up(joined([self._unfinished]))
            self._unfinished = None
        is_empty = winds_down and selfplay.wind_down()
        selfplay.start_round()
        return Round(weights.version, *selfplay.finish_round(), is_empty), selfplay.unfinished()
