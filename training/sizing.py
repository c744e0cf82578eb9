"""Fitting a run to the machine: threads, batch sizes and memory."""

from dataclasses import dataclass

import torch

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.search.tree import node_bytes
from gonnect.system.hardware import usable_memory

from .machine import Machine
from .network.plugins import build_network
from .replay.window import bytes_per_position
from .stage import Stage

_CACHED_SEARCHES = 3  # Of each game. Little of an older tree is met again.
_BASE_BYTES = 1 << 30  # Python, torch and the kernels.


@dataclass(frozen=True)
class Sizing:
    device: torch.device
    threads: int
    learner_threads: int
    """Of `threads`, those that the learner has while it is behind."""
    actors: int
    batch: int
    """Games in one of an actor's batches."""
    lanes: int
    """An actor's batches in flight."""
    samplers: int
    """Threads that draw the learner's batches ahead. With none, it draws its own."""
    cached: int
    """The network's answers that each lane remembers."""


def size_run(config: Stage, machine: Machine) -> Sizing:
    on_cpu, is_ray = machine.on_cpu, config.cluster.kind == "ray"
    learner_cpus = config.cluster.learner_cpus if is_ray else machine.cores // 2
    batch = config.selfplay.batch or machine.batch
    caches = on_cpu if config.selfplay.cache is None else config.selfplay.cache
    prefetches = not on_cpu if config.learner.prefetch is None else config.learner.prefetch
    samplers = 1 if on_cpu else (machine.actors + 1) // 2
    return Sizing(
        device=machine.device,
        threads=machine.threads,
        learner_threads=max(1, learner_cpus) if on_cpu else 1,
        actors=machine.actors,
        batch=batch,
        lanes=config.selfplay.batches_in_flight or machine.lanes,
        samplers=samplers if prefetches and machine.device.type != "mps" else 0,
        cached=caches * _CACHED_SEARCHES * batch * config.search.visits,
    )


def check_memory(config: Stage, machine: Machine) -> None:
    """Refuse settings that cannot fit, naming the largest part."""
    game, device = load_game(config.game, config.size), machine.device
    sizing = size_run(config, machine)
    with torch.device("meta"):
        network = build_network(config.model, game, game.plane_count(config.features))
    games = sizing.actors * sizing.lanes * sizing.batch
    per_game = config.search.nodes * node_bytes(game.move_count)
    per_game += (game.point_count + 4 * sizing.cached // sizing.batch) * game.move_count
    convolutions = [m for m in network.modules() if isinstance(m, torch.nn.Conv2d)]
    activations = 8 * game.point_count * sum(conv.out_channels for conv in convolutions)
    host = {
        "replay.max_positions": config.replay.max_positions * bytes_per_position(game),
        "selfplay.batch times search.visits": games * per_game,
    }
    learner = {
        "the model": 32 * sum(parameter.numel() for parameter in network.parameters()),
        "learner.batch": config.learner.batch * activations,
    }
    if device.type == "cuda":
        _check_fit(learner, torch.cuda.get_device_properties(device).total_memory, "the GPU")
    _check_fit(host if device.type == "cuda" else host | learner, usable_memory(), "this machine")


def _check_fit(parts: dict[str, int], available: int, where: str) -> None:
    needed, largest = _BASE_BYTES + sum(parts.values()), max(parts, key=parts.__getitem__)
    if needed > available:
        raise BadInput(
            f"these settings need about {needed / 1e9:,.1f} GB of memory, and {where} has "
            f"{available / 1e9:,.1f} GB; {largest} takes {parts[largest] / 1e9:,.1f} GB of it"
        )
