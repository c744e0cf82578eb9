"""Sharing a tower's weights between the board's symmetries, with no change to the network.

A pattern is then learned once for all of its mirror images. Channels come in *families*, such as
one for each of the four directions, and a symmetry moves each channel to another of its family.
Weights that a symmetry sends to one another are an *orbit*, and are kept equal.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gonnect.games import Board, Game, contract, load_game
from gonnect.games.registry import size_within

from ...models.growth import READ_A_SUMMARY
from ...models.resnet import ResNet

# Each channel of a family is shown by the taps of a 3x3 kernel that it stands for.
_DIRECTIONS, _AXES, _ALONE = [{1}, {3}, {5}, {7}], [{1, 7}, {3, 5}], [{4}]
_FAMILIES = [_DIRECTIONS, _DIRECTIONS, _AXES, *[_ALONE] * 6]  # Repeated across the channels.
_HEADS = "value.", "policy.", "aids.", "extra."
_PLANE_TOLERANCE = 2.5  # Of 255, on average. A ladder may be read otherwise in a mirror.


class Motion(NamedTuple):
    """A symmetry of the game that turns or flips its grid."""

    move: Callable[[np.ndarray], np.ndarray]
    """Acts on the last two axes."""
    planes: np.ndarray
    """For each plane of the moved position, the plane that it is moved from."""


class Symmetry:
    def __init__(self, network: ResNet, game: str) -> None:
        motions = _motions(game, network.stem.in_channels)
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
        return torch.zeros_like(values).index_add_(0, self._first, values)[self._first]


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


@cache
def _motions(name: str, plane_count: int) -> list[Motion]:
    """Found by trial, so that a game need not say how its symmetries permute its planes."""
    game = load_game(name, size_within(name, 64))
    boards, points = _random_boards(game), np.arange(game.point_count).reshape(game.shape)
    extra = np.arange(game.point_count, game.move_count)
    moves = np.append(points[game.on_board], extra)
    plain = _planes(boards, 0, plane_count)
    found: list[Motion] = []
    for turns, is_flipped in product(range(4), (False, True)):

        def move(array: np.ndarray, turns: int = turns, flips: bool = is_flipped) -> np.ndarray:
            return np.rot90(array.swapaxes(-1, -2) if flips else array, turns, (-2, -1))

        sources = np.append(move(points), extra)
        matches = (game.symmetries[:, sources[moves]] == moves).all(1)
        if matches.any() and np.array_equal(move(game.on_board), game.on_board):
            seen = _planes(boards, int(matches.argmax()), plane_count)
            errors = np.abs(seen[:, :, None] - move(plain)[:, None]).mean((0, 3, 4))
            planes = (errors - 1e-6 * np.eye(plane_count)).argmin(1)  # In a tie, a plane stays.
            if errors.min(1).max() > _PLANE_TOLERANCE or len(set(planes)) < plane_count:
                return found[:1]  # Only a whole group of motions makes orbits.
            found.append(Motion(move, planes))
    return found


def _random_boards(game: Game) -> list[Board]:
    random, boards = np.random.default_rng(0), []
    for length in np.linspace(2, 2 * game.area // 3, 12, dtype=int):
        boards.append(board := Board(game.size, game.name, swap=False))
        while len(board.steps) < length and not board.is_over:
            board.step(str(random.choice(board.legal_steps())))
        if board.is_over:
            board.undo()
    return boards


def _planes(boards: Sequence[Board], symmetry: int, count: int) -> np.ndarray:
    game = boards[0].game
    planes = np.zeros((len(boards), count, game.point_count), np.uint8)
    for board, own in zip(boards, planes, strict=True):
        contract.observe(game.rules, board.state(symmetry), own)
    return planes.reshape(len(boards), count, *game.shape).astype(np.float32)
