"""One torch model that many search threads feed, on any device.

On CUDA all inference is queued on one stream, apart from the learner's. The stream's order is
what keeps a batch from meeting half-copied weights, or another thread's input.
"""

import copy
import threading
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.games.contract import ON
from gonnect.search import Evaluator

from ...models.abilities import abilities_of

Shape = tuple[int, ...]
Forward = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From uint8 planes on the host to float32 logits and values on the device."""


def network_input(planes: Tensor, dtype: torch.dtype) -> Tensor:
    return planes.to(dtype, memory_format=torch.channels_last) / ON


LAUNCHING = threading.Lock()
"""Held to queue inference, as all models have one stream, and to record any graph."""

_SMALLEST_BATCH = 8
_idle: dict[object, list[tuple[nn.Module, dict[Shape, Forward]]]] = defaultdict(list)
"""The networks and graphs of models that are out of use, for the next of their kind.

No graph is ever destroyed, since that frees the cuBLAS workspace of its stream, which the other
graphs still use (pytorch#193402).
"""


@cache
def _stream_of(device: torch.device) -> torch.cuda.Stream | None:
    """torch has 32 streams, and hands them out again, so all models share one."""
    return torch.cuda.Stream(device) if device.type == "cuda" else None


class SharedModel:
    def __init__(
        self, network: nn.Module, device: torch.device, dtype: torch.dtype, *, graphs: bool = True
    ) -> None:
        self.device, self._stream = device, _stream_of(device)
        self._graphs = graphs and self._stream is not None
        kind = repr(network) if abilities_of(network).is_static else object(), device, dtype, graphs
        with LAUNCHING:
            parts = _idle[kind].pop() if _idle.get(kind) else None
        self._network, self._forwards = parts or (_frozen(network, device, dtype), {})
        self.forward: Forward = partial(_forward, self._network, device, dtype)
        if device.type != "cpu":
            weakref.finalize(self, _idle[kind].append, (self._network, self._forwards))
        if self._stream:
            torch.backends.cudnn.benchmark = True  # There are few shapes, so the search pays.
        self.load(network)

    def load(self, network: nn.Module) -> None:
        """Copy weights in place, where captured graphs will find them."""
        if self._stream:
            self._stream.wait_stream(torch.cuda.current_stream(self.device))
        with self.queue():
            self._network.load_state_dict(network.state_dict())
        if self._stream:  # The learner must not change its weights before they are copied.
            torch.cuda.current_stream(self.device).wait_stream(self._stream)

    def evaluator(self, shape: Shape) -> Evaluator:
        if self.device.type == "cpu":
            return CpuEvaluator(self.forward, shape)
        return DeviceEvaluator(self, shape)

    def forward_for(self, shape: Shape) -> Forward:
        with self.queue():
            if self._graphs and shape not in self._forwards:
                self._forwards[shape] = self._captured(shape)
        return self._forwards.get(shape, self.forward)

    @contextmanager
    def queue(self) -> Iterator[None]:
        """Work done inside joins the model's stream, one thread at a time."""
        with LAUNCHING, torch.no_grad():
            if self._stream is None:
                yield
            else:
                with torch.cuda.device(self.device), torch.cuda.stream(self._stream):
                    yield

    def _captured(self, shape: Shape) -> Forward:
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


def _frozen(network: nn.Module, device: torch.device, dtype: torch.dtype) -> nn.Module:
    frozen = copy.deepcopy(network).requires_grad_(False).eval()
    return frozen.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]


def _forward(
    network: nn.Module, device: torch.device, dtype: torch.dtype, planes: Tensor
) -> tuple[Tensor, Tensor]:
    planes = planes.to(device, non_blocking=device.type == "cuda")
    prediction = network(network_input(planes, dtype))
    return prediction.policy.float().contiguous(), prediction.value.float().tanh()
