"""Where a cluster's actors go."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...stage import ClusterConfig


class Slot(NamedTuple):
    node: str
    number: int
    cpus: int
    gpus: int


def slots(
    nodes: Mapping[str, Mapping[str, float]], home: str, config: ClusterConfig, learner_gpus: int
) -> list[Slot]:
    """An actor for each GPU, and on a node without any, enough to use all of its CPUs.

    `nodes` gives each node's resources, and the learner is on `home`.
    """
    found: list[Slot] = []
    for node, resources in nodes.items():
        cpus = int(resources.get("CPU", 0)) - config.learner_cpus * (node == home)
        gpus = int(resources.get("GPU", 0))
        spare_gpus = gpus - learner_gpus * (node == home)
        if spare_gpus > 0:
            each = min(config.cpus_per_actor, max(1, cpus // spare_gpus))
            found += (Slot(node, number, each, 1) for number in range(min(spare_gpus, cpus)))
        elif gpus and cpus > 0:  # The learner's is the only GPU, so they share it.
            found.append(Slot(node, 0, min(config.cpus_per_actor, cpus), 1))
        else:
            found += _on_cpus(node, cpus, config.cpus_per_actor)
    if not found and nodes.get(home, {}).get("CPU"):  # The learner's are the only CPUs.
        found.append(Slot(home, 0, 1, 0))
    return found


def _on_cpus(node: str, cpus: int, most: int) -> Iterator[Slot]:
    actors = math.ceil(cpus / most)
    return (Slot(node, number, (cpus + number) // actors, 0) for number in range(actors))
