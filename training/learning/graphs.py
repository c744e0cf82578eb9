"""The learner's update as a CUDA graph: one launch, in place of some eight hundred."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..network.cuda_graphs import LAUNCHING, record, workplace
from ..replay.samples import Batch

Update = Callable[[Batch[Tensor]], dict[str, Tensor]]
"""Changes the weights by a batch, and returns the losses."""

_PLAIN_UPDATES = 3  # The first ones pick cuDNN's kernels and make the optimizer's state.


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    losses: dict[str, Tensor]
    batch: Batch[Tensor]


class UpdateGraphs:
    """One graph for each shape of batch.

    The optimizer must keep the tensors that it has, and take a tensor as its one rate.
    """

    def __init__(self, optimizer: torch.optim.Optimizer, device: torch.device) -> None:
        self._groups, self._device = optimizer.param_groups, device
        self._place = workplace(device, "learning")
        self._rate = torch.zeros((), device=device)
        self._recordings: dict[torch.Size, _Recording | None] = {}
        self._seen: Counter[torch.Size] = Counter()

    def run(self, update: Update, batch: Batch[Tensor]) -> dict[str, Tensor]:
        shape = batch.planes.shape
        with torch.cuda.device(self._device):
            if self._seen[shape] == _PLAIN_UPDATES:
                self._recordings[shape] = self._record(update, batch)
            self._seen[shape] += 1
            if not (recording := self._recordings.get(shape)):
                return self._plainly(update, batch)
            for fixed, tensor in zip(recording.batch, batch, strict=True):
                fixed.copy_(tensor)
            self._rate.fill_(self._groups[0]["lr"])
            recording.graph.replay()
            return {name: loss.clone() for name, loss in recording.losses.items()}

    def _plainly(self, update: Update, batch: Batch[Tensor]) -> dict[str, Tensor]:
        """On the stream that will record it."""
        stream, caller = self._place.stream, torch.cuda.current_stream()
        stream.wait_stream(caller)
        with torch.cuda.stream(stream):
            losses = update(batch)
        caller.wait_stream(stream)
        return losses

    def _record(self, update: Update, batch: Batch[Tensor]) -> _Recording | None:
        fixed, rate = Batch(*(tensor.clone() for tensor in batch)), self._groups[0]["lr"]
        self._set_rate(self._rate)  # A number would be recorded for good.
        try:
            with LAUNCHING:
                recorded = record(lambda: update(fixed), self._place)
            return _Recording(*recorded, fixed) if recorded else None
        finally:
            self._set_rate(rate)

    def _set_rate(self, rate: float | Tensor) -> None:
        for group in self._groups:
            group["lr"] = rate
