"""Cards that a plan can be made for without having one."""

from dataclasses import replace
from typing import NamedTuple

import torch

from ..machine import Machine
from .rates import LAUNCH_SECONDS, Tower, evaluations_per_sample

_POINTS, _BATCH = 169, 256


class Card(NamedTuple):
    """The rates are worked out from an H200's, and are good to a factor of 1.5."""

    evaluations: float
    """A second, of a 10x128 tower on 13x13, in half precision and batches of 256."""
    processors: int
    cores: int
    """Of its usual host."""


CARDS = {
    "t4": Card(13_000, 40, 2),
    "rtx3060": Card(15_000, 28, 6),
    "rtx4090": Card(90_000, 128, 12),
    "h100": Card(290_000, 132, 16),
}


def machine_with(name: str, threads: int | None = None) -> Machine:
    """As the plan sees it. If it trains, its tensors are on the CPU."""
    card = CARDS[name]
    machine = Machine(torch.device("cpu"), name, threads or card.cores, card.processors)
    seconds = (1 / card.evaluations - LAUNCH_SECONDS / _BATCH) * evaluations_per_sample(machine)
    return replace(machine, work=Tower(10, 128).weights * _POINTS / seconds)
