"""Random numbers for kernels. The state is an explicit array, so it can be seeded and saved."""

import math

import numpy as np

from gonnect.compiled import inline_kernel, kernel

Seed = int | np.random.SeedSequence | np.random.Generator | None


def new_rng(seed: Seed) -> np.ndarray:
    """A state for the kernels below: uint64 (1,)."""
    return np.random.default_rng(seed).integers(2**64, size=1, dtype=np.uint64)


@inline_kernel
def _bits(rng: np.ndarray) -> np.uint64:
    """SplitMix64."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = rng[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline_kernel
def below(rng: np.ndarray, count: int) -> int:
    """An integer in [0, count), for a count under 2³¹."""
    return (int(np.int64(_bits(rng) >> np.uint64(32))) * count) >> 32


@inline_kernel
def uniform(rng: np.ndarray) -> float:
    """A number strictly between 0 and 1."""
    return (float(_bits(rng) >> np.uint64(12)) + 0.5) / 2.0**52


@kernel
def gumbel(rng: np.ndarray) -> float:
    return -math.log(-math.log(uniform(rng)))


@kernel
def gamma(rng: np.ndarray, shape: float) -> float:
    """Marsaglia and Tsang's method for shape + 1, scaled back so that any shape works."""
    centre = shape + 2 / 3
    while True:
        normal = math.sqrt(-2 * math.log(uniform(rng))) * math.cos(2 * math.pi * uniform(rng))
        cube = (1 + normal / math.sqrt(9 * centre)) ** 3
        if cube > 0 and math.log(uniform(rng)) < normal**2 / 2 + centre * (
            1 - cube + math.log(cube)
        ):
            return centre * cube * uniform(rng) ** (1 / shape)


@kernel
def weighted(rng: np.ndarray, weights: np.ndarray) -> int:
    """An index drawn in proportion to `weights`, of which one at least is positive."""
    total = 0.0
    for weight in weights:
        total += weight
    left = uniform(rng) * total
    chosen = 0
    for index in range(len(weights)):
        if weights[index] > 0 and left > 0:
            chosen = index
            left -= weights[index]
    return chosen
