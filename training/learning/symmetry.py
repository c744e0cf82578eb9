"""Sharing a tower's weights between the board's symmetries, with no change to the network.

A pattern is then learned once for all of its mirror images. Channels come in *families*, such as
one for each of the four directions, and a symmetry moves each channel to another of its family.
Weights that a symmetry sends to one another are an *orbit*, and are kept equal.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gonnect.inference.bot_file import BotFile

from ...models.abilities import abilities_in
from ...models.growth import READ_A_SUMMARY
from ..network.inheritance import network_in
from .motions import Motion, motions_of

# Each channel of a family is shown by the taps of a 3x3 kernel that it stands for.
_DIRECTIONS, _AXES, _ALONE = [{1}, {3}, {5}, {7}], [{1, 7}, {3, 5}], [{4}]
_FAMILIES = [_DIRECTIONS, _DIRECTIONS, _AXES, *[_ALONE] * 6]  # Repeated across the channels.
_HEADS = "value.", "policy.", "aids.", "extra."


class Symmetry:
    def __init__(self, network: Any, game: str) -> None:
        motions = motions_of(game, network.stem.in_channels)
        self._weights = list(network.parameters())
        firsts, count = [], 0
        for name, weight in network.named_parameters():
            firsts.append(count + _firsts_of_orbits(name, weight.shape, motions))
            count += weight.numel()
        self._first = torch.from_numpy(np.concatenate(firsts)).to(self._weights[0].device)
        ones = torch.ones(count, device=self._first.device)
        self._sizes = self._sums(ones)

    def holds(self) -> bool:
        weights = _flat(self._weights)
        return torch.allclose(weights, weights[self._first], atol=1e-4)

    def impose(self) -> None:
        """Weights that are shared already stay as they are, and random ones keep their spread."""
        _unflatten(_flat(self._weights)[self._first], self._weights)

    def keep(self, optimizer: torch.optim.Optimizer) -> None:
        """Hook into its steps. The weights are averaged too, or rounding would part them."""
        optimizer.register_step_pre_hook(self._average_gradients)
        optimizer.register_step_post_hook(lambda *_: self._average(self._weights))

    def _average_gradients(self, *_: object) -> None:
        self._average([torch.zeros_like(w) if w.grad is None else w.grad for w in self._weights])

    def _average(self, tensors: Sequence[Tensor]) -> None:
        _unflatten(self._sums(_flat(tensors)) / self._sizes, tensors)

    def _sums(self, values: Tensor) -> Tensor:
        sums = torch.zeros_like(values).scatter_add_(0, self._first, values)
        return sums.index_select(0, self._first)  # Four times as fast as indexing.


def is_symmetric(bot: BotFile) -> bool:
    can_be = abilities_in(bot.info.architecture).shares_weights(bot.info.architecture)
    return can_be and Symmetry(network_in(bot), bot.info.game).holds()


def _flat(tensors: Sequence[Tensor]) -> Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors])


@torch.no_grad()
def _unflatten(values: Tensor, tensors: Sequence[Tensor]) -> None:
    for tensor, part in zip(tensors, values.split([t.numel() for t in tensors]), strict=True):
        tensor.copy_(part.view(tensor.shape))


def _firsts_of_orbits(name: str, shape: torch.Size, motions: Sequence[Motion]) -> np.ndarray:
    """For each element of a weight, the lowest index in its orbit."""
    indices = np.arange(shape.numel()).reshape(shape)
    images = []
    for motion in motions:
        image = indices if name.startswith(_HEADS) else indices[_channels(motion, shape[0])]
        if name == "stem.weight":
            image = image[:, motion.planes]
        elif name.endswith(READ_A_SUMMARY):
            run = _channels(motion, shape[1] // 2)
            image = image[:, np.concatenate([run, len(run) + run])]
        elif len(shape) > 1:
            image = image[:, _channels(motion, shape[1])]
        images.append((motion.move(image) if len(shape) == 4 else image).ravel())
    return np.min(images, 0)


def _channels(motion: Motion, count: int) -> np.ndarray:
    """As `Motion.planes`, for a layer's channels. Any eight of them hold whole families."""
    taps = motion.move(np.arange(9).reshape(3, 3)).ravel()
    sources: list[int] = []
    while len(sources) < count:
        for family in _FAMILIES:
            first = len(sources)
            sources += [first + family.index({taps[tap] for tap in member}) for member in family]
    return np.array(sources[:count])
