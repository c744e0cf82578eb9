"""Fitting a run to the machine: threads, batch sizes and memory."""

from dataclasses import dataclass

import torch

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.search.tree import node_bytes
from gonnect.system.hardware import usable_cores, usable_memory

from .config import TrainConfig
from .network.plugins import build_network
from .replay.window import bytes_per_position
from .selfplay.actor import tree_nodes

_CPU_BATCH = 64  # Larger ones gain little speed, and more games at once make each one staler.
_MOST_GPU_ACTORS = 16  # On an H200, 14 played half as much again as 8. More are unmeasured.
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


def size_run(config: TrainConfig, device: torch.device) -> Sizing:
    cores, on_cpu = config.threads or usable_cores(), device.type == "cpu"
    is_mps = device.type == "mps"  # It is not safe to call from several threads, so it gets one.
    cores = 1 if is_mps else cores
    actors = cores if on_cpu else max(1, min(cores - 1, _MOST_GPU_ACTORS))
    learner_cpus = config.cluster.learner_cpus if config.cluster.kind == "ray" else cores // 2
    batch = config.selfplay.batch or (_CPU_BATCH if on_cpu else _gpu_batch(device))
    caches = on_cpu if config.selfplay.cache is None else config.selfplay.cache
    prefetches = not on_cpu if config.learner.prefetch is None else config.learner.prefetch
    samplers = 1 if on_cpu else (actors + 1) // 2
    return Sizing(
        device=device,
        threads=cores if on_cpu or is_mps else actors + 1,
        learner_threads=max(1, learner_cpus) if on_cpu else 1,
        actors=actors,
        batch=batch,
        lanes=config.selfplay.batches_in_flight or (1 if on_cpu else 2),
        samplers=samplers if prefetches and not is_mps else 0,
        cached=caches * _CACHED_SEARCHES * batch * config.search.visits,
    )


def _gpu_batch(device: torch.device) -> int:
    """The least that fills the card: about two positions for each multiprocessor."""
    if device.type != "cuda":
        return 64
    processors = torch.cuda.get_device_properties(device).multi_processor_count
    return min(512, max(64, 1 << (2 * processors).bit_length() - 1))


def check_memory(config: TrainConfig, sizing: Sizing) -> None:
    """Refuse settings that cannot fit, naming the largest part."""
    game, device = load_game(config.game, config.size), sizing.device
    with torch.device("meta"):
        network = build_network(config.model, game, game.plane_count(config.features))
    games = sizing.actors * sizing.lanes * sizing.batch
    per_game = tree_nodes(config.search) * node_bytes(game.move_count)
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
