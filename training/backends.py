"""The ways to run the network for self-play, and the choice among them."""

import time
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import nn

from gonnect.games import Game, VectorEnv
from gonnect.players.quantize import Drift, drift, quantize
from gonnect.players.runtime import OnnxEvaluator, Session
from gonnect.search import Evaluator
from gonnect.training.config import SelfPlayConfig
from gonnect.training.devices import compute_dtype, cpu_has_bf16
from gonnect.training.export import Exporter
from gonnect.training.torch_inference import SharedModel

PROBE_POSITIONS = 96


class Probe(NamedTuple):
    """Positions on which a back end is calibrated and checked."""

    planes: np.ndarray
    legal: np.ndarray

    @classmethod
    def random(cls, game: Game, features: str) -> "Probe":
        """From all stages of random games, for when there are no others yet."""
        env, planes, legal = VectorEnv(2, game.size, game.name, seed=0), [], []
        for _ in range(PROBE_POSITIONS // len(env)):
            planes.append(env.observe(features))
            legal.append(env.legal_mask())
            for _ in range(1 + game.point_count // 64):
                env.step(env.random_moves())
        return cls(np.concatenate(planes), np.concatenate(legal))


class Backend(Protocol):
    name: str

    def load(self, network: nn.Module, probe: Probe) -> bool:
        """Take new weights, in existing evaluators too. Returns whether it is accurate enough."""

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator: ...


class OnnxBackend:
    def __init__(self, exporter: Exporter, name: str, is_only: bool) -> None:
        self.name, self._exporter, self._is_only = name, exporter, is_only

    def load(self, network: nn.Module, probe: Probe) -> bool:
        model = self._exporter.graph(network)
        if self.name == "f32":
            self._session = Session(model)
            return True
        session, error = quantize(model, *probe)
        # Otherwise the round in progress ends on the last weights that were accurate.
        if error.acceptable or self._is_only or not hasattr(self, "_session"):
            self._session = session
        return error.acceptable

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        return OnnxEvaluator(lambda planes: self._session(planes), shape)


class TorchBackend:
    def __init__(self, model: SharedModel, name: str) -> None:
        self.name, self._model = name, model

    def load(self, network: nn.Module, probe: Probe) -> bool:
        self._model.load(network)
        return self.name != "bf16" or backend_drift(self, network, probe).acceptable

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        return self._model.evaluator(shape)


class Inference:
    """Gives, for each version of the weights, the fastest back end that is accurate enough."""

    def __init__(
        self, config: SelfPlayConfig, device: torch.device, network: nn.Module, exporter: Exporter
    ) -> None:
        names = [config.backend]
        if config.backend == "auto" and device.type == "cpu":
            names = ["int8", *["bf16"] * cpu_has_bf16(), "f32"]
        elif config.backend == "auto":
            names = ["torch"]
        self._backends: list[Backend] = []
        for name in names:
            if name in ("int8", "f32"):
                self._backends.append(OnnxBackend(exporter, name, is_only=len(names) == 1))
            else:
                dtype = torch.bfloat16 if name == "bf16" else compute_dtype(device)
                model = SharedModel(network, device, dtype, graphs=config.cuda_graphs)
                self._backends.append(TorchBackend(model, name))
        self._is_ranked = len(names) == 1

    def load(self, network: nn.Module, probe: Probe) -> Backend:
        if not self._is_ranked:
            self._backends.sort(key=lambda backend: _seconds(backend, network, probe))
            self._is_ranked = True
        accurate = (backend for backend in self._backends if backend.load(network, probe))
        return next(accurate, self._backends[0])  # One that the user named is used regardless.


def backend_drift(backend: Backend, network: nn.Module, probe: Probe) -> Drift:
    """How far a back end's answers are from the network's, in float32 on the CPU."""
    exact = SharedModel(network, torch.device("cpu"), torch.float32)
    answers = (_ask(one.evaluator(probe.planes.shape), probe.planes) for one in (exact, backend))
    return drift(list(next(answers)), list(next(answers)), probe.legal)


def _ask(evaluator: Evaluator, planes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    evaluator.planes[:] = planes
    evaluator.submit(len(planes))
    return evaluator.wait()


def _seconds(backend: Backend, network: nn.Module, probe: Probe) -> float:
    backend.load(network, probe)
    planes, times = probe.planes[:32], []
    evaluator = backend.evaluator(planes.shape)
    for _ in range(8):
        started = time.perf_counter()
        _ask(evaluator, planes)
        times.append(time.perf_counter() - started)
    return min(times)
