"""A model of the training loop's speed."""

from ..machine import Machine

_SEARCH_SECONDS = 2.5e-7  # Of a thread, for a simulation at one point, on a slow host.
_SAMPLER_SECONDS = 3e-7  # The same for making a sample.
_SAMPLES_PER_THREAD = 32  # Of a batch. With fewer, another thread adds nothing.
_CPU_EFFICIENCY, _GPU_EFFICIENCY = 0.8, 0.7  # Of the whole loop, against its bare parts.


def evaluations_per_sample(machine: Machine) -> float:
    """Those that cost what one trained sample does. int8 makes a CPU's cheap."""
    return 10 if machine.on_cpu else 3


def samples_per_second(
    machine: Machine, weights: float, points: int, simulations: float, batch: int
) -> float:
    """Where each takes so many simulations of self-play. The slowest part sets it."""
    assert machine.work
    learning = weights * points / machine.work
    evaluating = simulations * learning / evaluations_per_sample(machine)
    searching, sampling = simulations * points * _SEARCH_SECONDS, points * _SAMPLER_SECONDS
    if machine.on_cpu:
        everything = (learning + sampling + evaluating + searching) / machine.actors
        threads = min(machine.actors, max(1, batch // _SAMPLES_PER_THREAD))
        return _CPU_EFFICIENCY / max(everything, learning / threads + sampling)
    return _GPU_EFFICIENCY / max(learning + evaluating, searching / machine.actors, sampling)
