"""Carrying what a tower has learned into a deeper or wider one, which then answers alike."""

from typing import Any

import torch
from torch import Tensor

READ_A_SUMMARY = "hidden.weight", "bias.weight"
# A trained stem's outputs are about a tenth of a new one's. The optimizer's steps do not scale with
# a layer's inputs, so added channels at full strength would drown the old ones in noise.
_ADDED_STRENGTH = 0.1


@torch.no_grad()
def grow(small: Any, large: Any) -> None:
    """Copy a `ResNet` into a new one. Added channels are unheard at first, and added blocks idle.

    Raises `ValueError` if it does not fit.
    """
    old, new = small.state_dict(), large.state_dict()
    kinds = [[(b.up is None, b.summary is None) for b in n.blocks] for n in (small, large)]
    if kinds[0] != kinds[1][: len(kinds[0])]:
        raise ValueError("it needs as many blocks or more, and the same bottleneck and pool_every")
    if small.stem.kernel_size != large.stem.kernel_size:
        raise ValueError("it needs the same stem_width")
    for name, tensor in old.items():
        source, target = _by_channel(name, tensor), _by_channel(name, new[name])
        if any(had > has for had, has in zip(source.shape, target.shape, strict=True)):
            raise ValueError("it needs as many channels, head_channels and features, or more")
        target[: len(source)] = 0
        target[tuple(map(slice, source.shape))] = source
    large.stem.weight[small.stem.out_channels :] *= _ADDED_STRENGTH


def _by_channel(name: str, tensor: Tensor) -> Tensor:
    """A view. A summary is two runs of channels, and each must keep its place."""
    return tensor.unflatten(1, (2, -1)) if name.endswith(READ_A_SUMMARY) else tensor
