"""One torch model that many search threads feed, on any device.

On CUDA all inference is queued on one stream, apart from the learner's. The stream's order is
what keeps a batch from meeting half-copied weights, or another thread's input.
"""

import copy
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.games.contract import ON
from gonnect.search import Evaluator

from .cuda_graphs import LAUNCHING, Workplace, record, workplace
from .plugins import blueprint_of

Shape = tuple[int, ...]
Forward = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From uint8 planes on the host to float32 logits and values on the device."""


def network_input(planes: Tensor, dtype: torch.dtype) -> Tensor:
    return planes.to(dtype, memory_format=torch.channels_last) / ON


_SMALLEST_BATCH = 8
_idle: dict[object, list[tuple[nn.Module, dict[Shape, Forward]]]] = defaultdict(list)
"""The networks and graphs of models that are out of use. Graphs last, so they are used again."""


class SharedModel:
    def __init__(
        self, network: nn.Module, device: torch.device, dtype: torch.dtype, *, graphs: bool = True
    ) -> None:
        self.device, self._dtype = device, dtype
        self._place = workplace(device, "inference") if device.type == "cuda" else None
        blueprint = blueprint_of(network) if graphs and device.type != "cpu" else None
        self._graphs, kind = blueprint is not None, (blueprint, device, dtype)
        with LAUNCHING:
            parts = _idle[kind].pop() if _idle.get(kind) else None
        self._network, self._forwards = parts or (_frozen(network, device, dtype), {})
        self.forward: Forward = partial(_forward, self._network, device, dtype)
        if self._graphs:
            weakref.finalize(self, _idle[kind].append, (self._network, self._forwards))
        if self._place:
            torch.backends.cudnn.benchmark = True  # There are few shapes, so the search pays.
        if device.type != "cpu":
            self.load(network)

    def load(self, network: nn.Module) -> None:
        """A batch that is under way ends on the weights that it began with."""
        if self.device.type == "cpu":  # Its threads compute with no lock.
            self._network = _frozen(network, self.device, self._dtype)
            self.forward = partial(_forward, self._network, self.device, self._dtype)
            return
        caller = torch.cuda.current_stream(self.device) if self._place else None
        with self.queue():  # In place, where the graphs will find them.
            if self._place and caller:
                self._place.stream.wait_stream(caller)
            self._network.load_state_dict(network.state_dict())
            if self._place and caller:  # The learner must not change them before they are copied.
                caller.wait_stream(self._place.stream)

    def evaluator(self, shape: Shape) -> Evaluator:
        if self.device.type == "cpu":
            return CpuEvaluator(lambda planes: self.forward(planes), shape)
        return DeviceEvaluator(self, shape)

    def forward_for(self, shape: Shape) -> Forward:
        with self.queue():
            if self._place and self._graphs and shape not in self._forwards:
                self._forwards[shape] = self._captured(shape, self._place)
        return self._forwards.get(shape, self.forward)

    @contextmanager
    def queue(self) -> Iterator[None]:
        """Work done inside joins the model's stream, one thread at a time."""
        with LAUNCHING, torch.no_grad():
            if self._place is None:
                yield
            else:
                with torch.cuda.device(self.device), torch.cuda.stream(self._place.stream):
                    yield

    def _captured(self, shape: Shape, place: Workplace) -> Forward:
        fixed = torch.full(shape, ON, dtype=torch.uint8, device=self.device)
        for _ in range(3):  # cuDNN picks its kernels on the first calls, which cannot be captured.
            self.forward(fixed)
        if not (recorded := record(lambda: self.forward(fixed), place)):
            return self.forward
        graph, outputs = recorded

        def replay(planes: Tensor) -> tuple[Tensor, Tensor]:
            fixed.copy_(planes, non_blocking=True)
            graph.replay()
            return outputs

        return replay


class CpuEvaluator:
    """Computes on the caller's thread. Always the whole batch, since each new shape is slow."""

    def __init__(self, forward: Forward, shape: Shape) -> None:
        self.planes = np.zeros(shape, np.uint8)
        self._forward = forward

    def submit(self, count: int) -> None:
        pass

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        logits, values = self._forward(torch.from_numpy(self.planes))
        return logits.numpy(), values.numpy()


class DeviceEvaluator:
    """Pads a batch with stale rows to one of a few sizes, each half of the one before."""

    def __init__(self, model: SharedModel, shape: Shape) -> None:
        self._model, self._is_cuda = model, model.device.type == "cuda"
        halvings = max(1, (shape[0] // _SMALLEST_BATCH).bit_length())
        sizes = [shape[0] >> times for times in range(halvings)]
        self._forwards = {size: model.forward_for((size, *shape[1:])) for size in sizes}
        self._input = torch.zeros(shape, dtype=torch.uint8, pin_memory=self._is_cuda)
        self._outputs: list[Tensor] = []
        # A blocking event sleeps; the default kind would spin on a core that a search could use.
        self._done = torch.cuda.Event(blocking=True) if self._is_cuda else None
        self.planes = self._input.numpy()

    def submit(self, count: int) -> None:
        size = min(size for size in self._forwards if size >= count)
        with self._model.queue():
            results = self._forwards[size](self._input[:size])
            self._outputs = self._outputs or [
                torch.empty((len(self.planes), *result.shape[1:]), pin_memory=self._is_cuda)
                for result in results
            ]
            for output, result in zip(self._outputs, results, strict=True):
                output[:size].copy_(result, non_blocking=self._is_cuda)
            if self._done:
                self._done.record()

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        if self._done:
            self._done.synchronize()
        return self._outputs[0].numpy(), self._outputs[1].numpy()


def answers(
    network: nn.Module, device: torch.device, dtype: torch.dtype, planes: np.ndarray
) -> list[np.ndarray]:
    """Logits and values from a copy of the network, on the caller's stream. No search meets it."""
    outputs = _forward(_frozen(network, device, dtype), device, dtype, torch.from_numpy(planes))
    return [output.cpu().numpy() for output in outputs]


def _frozen(network: nn.Module, device: torch.device, dtype: torch.dtype) -> nn.Module:
    frozen = copy.deepcopy(network).requires_grad_(False).eval()
    return frozen.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]


@torch.no_grad()
def _forward(
    network: nn.Module, device: torch.device, dtype: torch.dtype, planes: Tensor
) -> tuple[Tensor, Tensor]:
    planes = planes.to(device, non_blocking=device.type == "cuda")
    prediction = network(network_input(planes, dtype))
    return prediction.policy.float().contiguous(), prediction.value.float().tanh()
