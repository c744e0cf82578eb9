"""Where a cluster's actors go, and how much work each is given."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ...stage import ClusterConfig


class Slot(NamedTuple):
    node: str
    number: int
    cpus: int
    gpus: int


def slots(nodes: Mapping[str, Mapping[str, float]], home: str, config: ClusterConfig) -> list[Slot]:
    """An actor for each GPU, the learner's too, and a node's cores are shared out among them.

    `nodes` gives each node's resources, and the learner is on `home`.
    """
    found: list[Slot] = []
    for node, resources in nodes.items():
        cpus, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
        cpus -= config.learner_cpus * (node == home)
        actors = min(gpus, cpus) if gpus else math.ceil(cpus / config.cpus_per_actor)
        found += (Slot(node, n, (cpus + n) // actors, min(gpus, 1)) for n in range(actors))
    own = nodes.get(home, {})
    if not found and own.get("CPU"):  # The learner's are the only cores.
        found.append(Slot(home, 0, 1, int(bool(own.get("GPU")))))
    return found


def rounds_ahead(waits: Mapping[Slot, float], home: str) -> dict[Slot, int]:
    """With two, an actor has work while the learner is busy, and waits if it falls behind.

    The home GPU whose answers take longest is the learner's. It gets one, or the others would idle.
    """
    ahead = dict.fromkeys(waits, 2)
    cards = [slot for slot in waits if slot.gpus]
    if len(cards) > 1 and (own := [slot for slot in cards if slot.node == home]):
        ahead[max(own, key=waits.__getitem__)] = 1
    return ahead
