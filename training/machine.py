"""The machine as the plan sees it: a device, cores, and a speed from a moment's measurement."""

import math
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import torch

from gonnect.system.hardware import usable_cores

from ..models.resnet import ResNet
from .network.devices import choose_device, compute_dtype, describe, use_threads

NOMINAL_WORK = 1e10  # A second, on a core with AVX2.
_CPU_BATCH = 64  # Larger ones gain little speed, and more games at once make each one staler.
_MOST_GPU_ACTORS = 16  # On an H200, 14 played half as much again as 8. More are unmeasured.


@dataclass(frozen=True)
class Machine:
    device: torch.device
    name: str
    cores: int
    processors: int = 0
    """A card's multiprocessors. A CPU has none."""
    work: float | None = None
    """A second, of the card or of one core. A unit is one weight at one point of one sample."""
    cards: int = 1
    """Under Ray each has an actor, and its share of the cores. The properties are of one."""

    @classmethod
    def here(cls, device_name: str, threads: int | None, cluster: str = "local") -> Self:
        device, cores = choose_device(device_name), threads or usable_cores()
        if device.type == "cuda":
            processors = torch.cuda.get_device_properties(device).multi_processor_count
            cards = torch.cuda.device_count() if cluster == "ray" else 1
            return cls(device, describe(device), cores, processors, cards=cards)
        if device.type == "mps":  # It is not safe to call from several threads.
            return cls(device, "mps", 1, processors=32)
        return cls(device, "cpu", cores)

    @property
    def on_cpu(self) -> bool:
        return not self.processors

    @property
    def actors(self) -> int:
        for_each_card = max(1, min((self.cores - 1) // self.cards, _MOST_GPU_ACTORS))
        return self.cores if self.on_cpu else for_each_card

    @property
    def threads(self) -> int:
        return self.cores if self.on_cpu or self.device.type == "mps" else self.actors + 1

    @property
    def samplers(self) -> int:
        """Threads that may draw the learner's batches ahead."""
        return 1 if self.on_cpu else (self.actors + 1) // 2

    @property
    def lanes(self) -> int:
        """An actor's batches in flight. A card works on one while the other fills."""
        return 1 if self.on_cpu else 2

    @property
    def batch(self) -> int:
        """The least that fills a card is about two positions for each multiprocessor."""
        if self.on_cpu:
            return _CPU_BATCH
        return min(512, max(64, 1 << (2 * self.processors).bit_length() - 1))

    def playing(self, games: int | None) -> Self:
        """With few games in play, few threads feed a card: more would only thin its batches."""
        if self.on_cpu or not games or self.device.type == "mps":
            return self
        return replace(self, cores=min(self.cores, 1 + self.cards * math.ceil((games / 10) ** 0.5)))

    def measured(self, precision: str, *, must_repeat: bool) -> Self:
        """With its `work`. One thread that `must_repeat` a run exactly takes a nominal speed."""
        if self.work:
            return self
        is_nominal = must_repeat and self.on_cpu and self.cores == 1
        return replace(self, work=NOMINAL_WORK if is_nominal else work_of(self.device, precision))


@cache
def work_of(device: torch.device, precision: str) -> float:
    """From the best of a few steps of a tower that is wide enough to fill the device."""
    batch, channels, size = (32, 32, 9) if device.type == "cpu" else (512, 128, 13)
    dtype, threads, times = compute_dtype(device, precision), torch.get_num_threads(), []
    with torch.random.fork_rng([]):
        network = ResNet(channels, blocks=4, channels=channels)
    network.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    planes = torch.ones((batch, size, size, channels), device=device, dtype=dtype)
    use_threads(1)
    for _ in range(5):
        started = time.perf_counter()
        network(planes.movedim(3, 1)).policy.sum().backward()
        assert network.stem.weight.grad is not None
        network.stem.weight.grad.sum().item()  # It waits for the device.
        times.append(time.perf_counter() - started)
    use_threads(threads)
    return sum(weights.numel() for weights in network.parameters()) * batch * size**2 / min(times)
