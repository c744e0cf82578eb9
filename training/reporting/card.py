"""How busy and how full a GPU is."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

import torch


def card_use(device: torch.device) -> list[float]:
    """One reading, in percent of the time. None without a card, or where its driver gives none."""
    if device.type == "cuda":
        with suppress(Exception):  # The errors of NVIDIA's and AMD's libraries share no base.
            return [torch.cuda.utilization(device)]
    return []


def card_figures(device: torch.device, readings: Sequence[float]) -> dict[str, float]:
    if device.type != "cuda":
        return {}
    free, total = torch.cuda.mem_get_info(device)
    memory = {"gpu/memory_gb": (total - free) / 1e9, "gpu/memory_percent": 100 * (1 - free / total)}
    return memory | ({"gpu/utilization": fmean(readings)} if readings else {})
