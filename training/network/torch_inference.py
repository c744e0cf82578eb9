"""One torch model that many search threads feed, on any device.

On CUDA all inference is queued on one stream, apart from the learner's. The stream's order is
what keeps a batch from meeting half-copied weights, or another thread's input.
"""

import copy
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.games import Game, load_game
from gonnect.games.contract import ON
from gonnect.inference.bot_file import BotFile
from gonnect.inference.cpu import CpuEvaluators, EvaluatorFactory
from gonnect.search import Evaluator

from .devices import choose_device, compute_dtype
from .export import restore
from .plugins import build_network, check_trusted

Forward = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From uint8 planes on the host to float32 logits and values on the device."""


def network_input(planes: Tensor, dtype: torch.dtype) -> Tensor:
    return planes.to(dtype, memory_format=torch.channels_last) / ON


class SharedModel:
    # One for all models: torch allows one capture at a time, and may hand a stream out twice.
    _lock = threading.Lock()

    def __init__(
        self, network: nn.Module, device: torch.device, dtype: torch.dtype, *, graphs: bool = True
    ) -> None:
        self.device, self._dtype = device, dtype
        self._network = copy.deepcopy(network).requires_grad_(False).eval()
        self._network.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None
        self._graphs = graphs and self._stream is not None
        self._forwards: dict[tuple[int, ...], Forward] = {}
        if self._stream:
            self._stream.wait_stream(torch.cuda.current_stream(device))
            torch.backends.cudnn.benchmark = True  # Shapes never change, so the search pays.

    def load(self, network: nn.Module) -> None:
        """Copy weights in place, where captured graphs will find them."""
        if self._stream:
            self._stream.wait_stream(torch.cuda.current_stream(self.device))
        with self.queue():
            self._network.load_state_dict(network.state_dict())
        if self._stream:  # The learner must not change its weights before they are copied.
            torch.cuda.current_stream(self.device).wait_stream(self._stream)

    def evaluator(self, shape: tuple[int, ...]) -> Evaluator:
        with self.queue():
            if shape not in self._forwards:
                self._forwards[shape] = self._captured(shape) if self._graphs else self.forward
        kind = CpuEvaluator if self.device.type == "cpu" else DeviceEvaluator
        return kind(self, self._forwards[shape], shape)

    @contextmanager
    def queue(self) -> Iterator[None]:
        """Work done inside joins the model's stream, one thread at a time."""
        with self._lock, torch.no_grad():
            if self._stream is None:
                yield
            else:
                with torch.cuda.device(self.device), torch.cuda.stream(self._stream):
                    yield

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        planes = planes.to(self.device, non_blocking=self._stream is not None)
        prediction = self._network(network_input(planes, self._dtype))
        return prediction.policy.float().contiguous(), prediction.value.float().tanh()

    def _captured(self, shape: tuple[int, ...]) -> Forward:
        """`forward` as one CUDA graph, which a thread launches in microseconds."""
        fixed = torch.full(shape, ON, dtype=torch.uint8, device=self.device)
        graph = torch.cuda.CUDAGraph()
        for _ in range(3):  # cuDNN picks its kernels on the first calls, which cannot be captured.
            self.forward(fixed)
        try:
            with torch.cuda.graph(graph, stream=self._stream, capture_error_mode="thread_local"):
                outputs = self.forward(fixed)
        except RuntimeError as error:
            warnings.warn(f"Running without CUDA graphs, which is slower: {error}", stacklevel=1)
            return self.forward

        def replay(planes: Tensor) -> tuple[Tensor, Tensor]:
            fixed.copy_(planes, non_blocking=True)
            graph.replay()
            return outputs

        return replay


class CpuEvaluator:
    """Computes on the caller's thread. Always the whole batch, since each new shape is slow."""

    def __init__(self, model: SharedModel, forward: Forward, shape: tuple[int, ...]) -> None:
        self.planes = np.zeros(shape, np.uint8)
        self._forward = forward

    def submit(self, count: int) -> None:
        pass

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        logits, values = self._forward(torch.from_numpy(self.planes))
        return logits.numpy(), values.numpy()


class DeviceEvaluator:
    """Sends the whole batch, stale rows as padding, so that the shape never changes."""

    def __init__(self, model: SharedModel, forward: Forward, shape: tuple[int, ...]) -> None:
        self._model, self._forward = model, forward
        self._is_cuda = model.device.type == "cuda"
        self._input = torch.zeros(shape, dtype=torch.uint8, pin_memory=self._is_cuda)
        self._outputs: list[Tensor] = []
        # A blocking event sleeps; the default kind would spin on a core that a search could use.
        self._done = torch.cuda.Event(blocking=True) if self._is_cuda else None
        self.planes = self._input.numpy()

    def submit(self, count: int) -> None:
        with self._model.queue():
            results = self._forward(self._input)
            self._outputs = self._outputs or [
                torch.empty(result.shape, pin_memory=self._is_cuda) for result in results
            ]
            for output, result in zip(self._outputs, results, strict=True):
                output.copy_(result, non_blocking=self._is_cuda)
            if self._done:
                self._done.record()

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        if self._done:
            self._done.synchronize()
        return self._outputs[0].numpy(), self._outputs[1].numpy()


def evaluators_on(device_name: str) -> Callable[[BotFile], EvaluatorFactory]:
    """For `load_player`: runs bots on a torch device."""
    device = choose_device(device_name)
    return CpuEvaluators if device.type == "cpu" else lambda bot: torch_evaluators(bot, device)


def torch_evaluators(bot: BotFile, device: torch.device) -> EvaluatorFactory:
    check_trusted("model", bot.info.architecture, {}, "the bot, on a GPU,")
    plane_count = len(bot.info.planes)
    network = build_network(bot.info.architecture, load_game(bot.info.game), plane_count)
    restore(network, bot.model)
    model = SharedModel(network, device, compute_dtype(device))

    def evaluator(game: Game, batch: int) -> Evaluator:
        return model.evaluator((batch, plane_count, *game.shape))

    return evaluator
