"""Training each layer as if its inputs had a mean of zero, with no change to the network.

Behind a ReLU every input is positive, so a step in a unit's weights shifts its output everywhere
at once. Those shifts drown what it has learned, and soon leave it dead. So the layer W·x + b is
trained as W·(x − μ) + c, for the batch's mean input μ, and b = c − W·μ follows.

μ is the mean over the board's points. No loss holds the rest of the grid in check, and a mean that
it had a part in would shift the board's outputs at every step, ever more as it drifted.
"""

import torch
from torch import Tensor, nn


class Centring:
    """Hooks itself into a network's forward pass and around its optimizer's step."""

    def __init__(self, network: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self._means: dict[nn.Conv2d | nn.Linear, Tensor] = {}
        self._moving: list[tuple[Tensor, Tensor, Tensor, Tensor]] = []
        self._shares = torch.empty(0)
        for layer in network.modules():
            if isinstance(layer, nn.Linear) or (isinstance(layer, nn.Conv2d) and layer.groups == 1):
                layer.register_forward_pre_hook(self._note_mean)
        optimizer.register_step_pre_hook(self._centre_gradients)
        optimizer.register_step_post_hook(self._move_biases)

    def note_board(self, board: Tensor) -> None:
        """For the next pass: (batch, rows, columns), and zero off the board."""
        board = board.flatten().float()
        self._shares = board / board.sum()

    def _note_mean(self, layer: nn.Conv2d | nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        x = inputs[0].detach()
        by_channel = x.movedim(-3, -1) if isinstance(layer, nn.Conv2d) else x
        rows = by_channel.reshape(-1, by_channel.shape[-1]).float()
        if len(rows) == len(self._shares):  # Autocast leaves a call with `out` in f32.
            self._means[layer] = torch.mv(rows.T, self._shares, out=rows.new_empty(rows.shape[1]))
        else:
            self._means[layer] = rows.mean(0)

    @torch.no_grad()
    def _centre_gradients(self, *_: object) -> None:
        for layer, mean in self._means.items():
            weight, bias = layer.weight, layer.bias
            if bias is not None and weight.grad is not None and bias.grad is not None:
                by_tap = mean.view(-1, *[1] * (weight.ndim - 2))
                weight.grad.addcmul_(bias.grad.view(-1, *[1] * by_tap.ndim), by_tap, value=-1)
                self._moving.append((weight, weight.clone(), by_tap, bias))

    @torch.no_grad()
    def _move_biases(self, *_: object) -> None:
        while self._moving:
            weight, before, mean, bias = self._moving.pop()
            bias -= ((weight - before) * mean).flatten(1).sum(1)
