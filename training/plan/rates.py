"""How fast a machine trains, from a moment's measurement."""

import time
from dataclasses import dataclass
from functools import cache

import torch

from ...models.resnet import ResNet
from ..config import TrainConfig
from ..network.devices import compute_dtype, use_threads
from ..sizing import Sizing

# A unit of *work* is one weight at one point of one trained sample.
NOMINAL_WORK = 1e10  # A second, on a core with AVX2.
_CPU_EVALUATIONS, _GPU_EVALUATIONS = 10, 3  # That cost what one sample does; int8 makes a CPU's.
_SEARCH_SECONDS = 2.5e-7  # Of a thread, for a simulation at one point, on a slow host.
_SAMPLER_SECONDS = 3e-7  # The same for making a sample.
_SAMPLES_PER_THREAD = 32  # Of a batch. With fewer, another thread adds nothing.
_CPU_EFFICIENCY, _GPU_EFFICIENCY = 0.8, 0.7  # Of the whole loop, against its bare parts.


@dataclass(frozen=True)
class Rates:
    work: float
    """A second, of the card or of one core."""
    on_cpu: bool
    actors: int
    only_learns: bool = False
    """There is no self-play, or a cluster is taken to keep up with the learner."""

    @property
    def evaluations_per_sample(self) -> float:
        return _CPU_EVALUATIONS if self.on_cpu else _GPU_EVALUATIONS

    def samples(self, weights: float, points: int, simulations: float, batch: int) -> float:
        """A second, where each takes so many simulations of self-play. The slowest part sets it."""
        learning = weights * points / self.work
        simulations = 0 if self.only_learns else simulations
        evaluating = simulations * learning / self.evaluations_per_sample
        searching, sampling = simulations * points * _SEARCH_SECONDS, points * _SAMPLER_SECONDS
        if self.on_cpu:
            everything = (learning + sampling + evaluating + searching) / self.actors
            threads = min(self.actors, max(1, batch // _SAMPLES_PER_THREAD))
            return _CPU_EFFICIENCY / max(everything, learning / threads + sampling)
        return _GPU_EFFICIENCY / max(learning + evaluating, searching / self.actors, sampling)


def rates_of(config: TrainConfig, sizing: Sizing) -> Rates:
    """One thread on a budget of samples must repeat exactly, so it measures nothing."""
    on_cpu = sizing.device.type == "cpu"
    repeats = on_cpu and sizing.threads == 1 and config.samples is not None
    work = NOMINAL_WORK if repeats else measured_work(sizing.device, config.learner.precision)
    return Rates(work, on_cpu, sizing.actors, config.cluster.kind != "local" or bool(config.data))


@cache
def measured_work(device: torch.device, precision: str) -> float:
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
