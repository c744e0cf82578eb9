"""The back ends of self-play and of bots on a GPU: those of `gonnect.inference`, and torch."""

import threading
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import nn

from gonnect.games import Game, load_game
from gonnect.inference.backends import Backend, BackendChoice, OnnxBackend, ask
from gonnect.inference.bot_file import BotFile
from gonnect.inference.calibration import Calibration
from gonnect.inference.cpu import CpuEvaluators, EvaluatorFactory
from gonnect.inference.quantize import Drift, drift
from gonnect.search import Evaluator

from ..stage import SelfPlayConfig
from .devices import DTYPES, choose_device, compute_dtype, cpu_has_bf16
from .export import Exporter, restore
from .lineage import features_of
from .plugins import build_network, check_trusted
from .torch_inference import SharedModel, answers, network_input


class TorchBackend:
    """Its model is made when it is first needed, as a fallback's may never be."""

    def __init__(
        self,
        name: str,
        device: torch.device,
        dtype: torch.dtype,
        graphs: bool,
        *,
        is_only: bool = False,
    ) -> None:
        self.name, self._device, self._dtype = name, device, dtype
        self._graphs, self._is_only = graphs, is_only
        self._model: SharedModel | None = None

    def load(self, weights: nn.Module, calibration: Calibration) -> bool:
        is_accurate = self._dtype == torch.float32 or self._drift(weights, calibration).acceptable
        if self._model is None:
            self._model = SharedModel(weights, self._device, self._dtype, graphs=self._graphs)
        elif is_accurate or self._is_only:
            self._model.load(weights)
        return is_accurate

    def _drift(self, weights: nn.Module, calibration: Calibration) -> Drift:
        rough = answers(weights, self._device, self._dtype, calibration.planes)
        return drift(_exact(weights, calibration), rough, calibration.legal)

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        assert self._model is not None
        return self._model.evaluator(shape)


def torch_backends(device: torch.device, *, graphs: bool = True) -> list[Backend[nn.Module]]:
    """Fastest first. Of the halves, f16 is the finer, and bf16 the one that cannot overflow."""
    names = ["f16"] if device.type == "cuda" else []
    if compute_dtype(device) == torch.bfloat16:
        names.append("bf16")
    return [TorchBackend(f"torch {n}", device, DTYPES[n], graphs) for n in [*names, "f32"]]


def selfplay_backends(
    config: SelfPlayConfig, device: torch.device, exporter: Exporter
) -> BackendChoice[nn.Module]:
    if config.backend == "torch" or (config.backend == "auto" and device.type != "cpu"):
        return BackendChoice(torch_backends(device, graphs=config.cuda_graphs))
    names = [config.backend]
    if config.backend == "auto":
        names = ["int8", "bf16", "f32"] if cpu_has_bf16() else ["int8", "f32"]

    def backend(name: str) -> Backend[nn.Module]:
        is_only = len(names) == 1
        if name == "bf16":
            return TorchBackend(name, device, torch.bfloat16, config.cuda_graphs, is_only=is_only)
        return OnnxBackend(name, exporter.graph, is_only=is_only)

    return BackendChoice([backend(name) for name in names], by_speed=True)


def backend_drift(
    backend: Backend[nn.Module], network: nn.Module, calibration: Calibration
) -> Drift:
    """How far a back end's answers are from the network's, in float32 on the CPU."""
    planes, legal = calibration
    exact = answers(network, torch.device("cpu"), torch.float32, planes)
    return drift(exact, [*ask(backend.evaluator(planes.shape), planes)], legal)


@torch.no_grad()
def _exact(network: nn.Module, calibration: Calibration) -> list[np.ndarray]:
    """In float32, on the device that the network is on."""
    planes = torch.from_numpy(calibration.planes).to(next(network.parameters()).device)
    answer = network(network_input(planes, torch.float32))
    return [answer.policy.cpu().numpy(), answer.value.tanh().cpu().numpy()]


class CudaEvaluators:
    """An `EvaluatorFactory` for a bot."""

    def __init__(self, bot: BotFile, device: torch.device) -> None:
        check_trusted("model", bot.info.architecture, {}, "the bot, on a GPU,")
        self._bot, self._choice = bot, BackendChoice(torch_backends(device))
        game = load_game(bot.info.game)
        self._network = build_network(bot.info.architecture, game, len(bot.info.planes)).eval()
        restore(self._network, bot.model)
        self._network.to(device)
        self._backends: dict[int, Backend[nn.Module]] = {}
        self._lock = threading.Lock()

    def __call__(self, game: Game, batch: int) -> Evaluator:
        with self._lock:
            if game.size not in self._backends:
                calibration = Calibration.random(game, features_of(self._bot))
                self._backends[game.size] = self._choice.load(self._network, calibration)
        return self._backends[game.size].evaluator((batch, len(self._bot.info.planes), *game.shape))


def evaluators_on(device_name: str) -> Callable[[BotFile], EvaluatorFactory]:
    """For `load_player`. Matches call from many threads, which Apple's MPS does not allow."""
    device = choose_device(device_name)
    return partial(CudaEvaluators, device=device) if device.type == "cuda" else CpuEvaluators
