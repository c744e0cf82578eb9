"""Self-play's back ends: those of `gonnect.inference`, and torch."""

import torch
from torch import nn

from gonnect.inference.backends import Backend, BackendChoice, OnnxBackend, ask
from gonnect.inference.calibration import Calibration
from gonnect.inference.quantize import Drift, drift
from gonnect.search import Evaluator

from ..config import SelfPlayConfig
from .devices import compute_dtype, cpu_has_bf16
from .export import Exporter
from .torch_inference import SharedModel


class TorchBackend:
    def __init__(self, name: str, model: SharedModel) -> None:
        self.name, self._model = name, model

    def load(self, weights: nn.Module, calibration: Calibration) -> bool:
        self._model.load(weights)
        return self.name != "bf16" or backend_drift(self, weights, calibration).acceptable

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        return self._model.evaluator(shape)


def selfplay_backends(
    config: SelfPlayConfig, device: torch.device, network: nn.Module, exporter: Exporter
) -> BackendChoice[nn.Module]:
    names = _usable_on(device) if config.backend == "auto" else [config.backend]

    def backend(name: str) -> Backend[nn.Module]:
        if name in ("int8", "f32"):
            return OnnxBackend(name, exporter.graph, is_only=len(names) == 1)
        dtype = torch.bfloat16 if name == "bf16" else compute_dtype(device)
        return TorchBackend(name, SharedModel(network, device, dtype, graphs=config.cuda_graphs))

    return BackendChoice([backend(name) for name in names], by_speed=True)


def _usable_on(device: torch.device) -> list[str]:
    if device.type != "cpu":
        return ["torch"]
    return ["int8", "bf16", "f32"] if cpu_has_bf16() else ["int8", "f32"]


def backend_drift(
    backend: Backend[nn.Module], network: nn.Module, calibration: Calibration
) -> Drift:
    """How far a back end's answers are from the network's, in float32 on the CPU."""
    planes, legal = calibration
    exact = SharedModel(network, torch.device("cpu"), torch.float32).evaluator(planes.shape)
    return drift([*ask(exact, planes)], [*ask(backend.evaluator(planes.shape), planes)], legal)
