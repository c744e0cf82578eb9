"""Where a cluster's actors go."""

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
