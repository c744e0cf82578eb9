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
BASE_BYTES = 1 << 30  # Python, torch and the kernels.


@dataclass(frozen=True)
class Sizing:
    device: torch.device
    threads: int
    learner_threads: int
    """Of `threads`, those that the learner has while it is behind."""
    actors: int
    batch: int
    """Positions in one of an actor's batches."""
    games: int
    """Those that share a batch."""
    lanes: int
    """An actor's batches in flight."""
    samplers: int
    """Threads that draw the learner's batches ahead. With none, it draws its own."""
    cached: int
    """The network's answers that each lane remembers."""

    @property
    def in_play(self) -> int:
        return self.actors * self.lanes * self.games


def size_run(config: Stage, machine: Machine, size: int | None = None) -> Sizing:
    """On the board of `size`, by default the run's own."""
    in_play = config.games_on(size or config.size)
    machine = machine.playing(in_play)
    on_cpu, is_ray = machine.on_cpu, config.cluster.kind == "ray"
    learner_cpus = config.cluster.learner_cpus if is_ray else machine.cores // 2
    batch = config.selfplay.batch or machine.batch
    lanes = config.selfplay.batches_in_flight or machine.lanes
    shared_out = in_play and max(1, in_play // (machine.actors * lanes))
    games = min(shared_out or batch, batch)
    caches = on_cpu if config.selfplay.cache is None else config.selfplay.cache
    prefetches = not on_cpu if config.learner.prefetch is None else config.learner.prefetch
    return Sizing(
        device=machine.device,
        threads=machine.threads,
        learner_threads=max(1, learner_cpus) if on_cpu else 1,
        actors=machine.actors,
        batch=batch,
        games=games,
        lanes=lanes,
        samplers=machine.samplers if prefetches and machine.device.type != "mps" else 0,
        cached=caches * _CACHED_SEARCHES * games * config.search.visits,
    )


def check_memory(config: Stage, machine: Machine) -> None:
    """Refuse settings that cannot fit, naming the largest part."""
    host, learner = memory_of(config, machine, config.replay.max_positions)
    if (device := machine.device).type == "cuda":
        _check_fit(learner, torch.cuda.get_device_properties(device).total_memory, "the GPU")
    _check_fit(host if device.type == "cuda" else host | learner, usable_memory(), "this machine")


def memory_of(
    config: Stage, machine: Machine, window: int
) -> tuple[dict[str, int], dict[str, int]]:
    """Bytes on the host and on the learner's device, beside `BASE_BYTES`, by what sets them."""
    game = load_game(config.game, config.size)
    sizing = size_run(config, machine)
    with torch.device("meta"):
        network = build_network(config.model, game, game.plane_count(config.features))
    games = sizing.in_play
    per_game = config.search.nodes * node_bytes(game.move_count)
    per_game += (game.point_count + 4 * sizing.cached // sizing.games) * game.move_count
    convolutions = [m for m in network.modules() if isinstance(m, torch.nn.Conv2d)]
    activations = 8 * game.point_count * sum(conv.out_channels for conv in convolutions)
    host = {
        "replay.max_positions": window * bytes_per_position(game),
        "selfplay.batch times search.visits": games * per_game,
    }
    learner = {
        "the model": 32 * sum(parameter.numel() for parameter in network.parameters()),
        "learner.batch": config.learner.batch * activations,
    }
    return host, learner


def _check_fit(parts: dict[str, int], available: int, where: str) -> None:
    needed, largest = BASE_BYTES + sum(parts.values()), max(parts, key=parts.__getitem__)
    if needed > available:
        raise BadInput(
            f"these settings need about {needed / 1e9:,.1f} GB of memory, and {where} has "
            f"{available / 1e9:,.1f} GB; {largest} takes {parts[largest] / 1e9:,.1f} GB of it"
        )
