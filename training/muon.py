"""Muon for the tower's weights, and Adam for biases and heads, in one optimizer.

torch's own Muon takes only matrices, works through them one by one, and always in bf16, which
is very slow on most CPUs. This one takes convolutions, and stacks the weights of equal shape.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from ..models.abilities import Abilities

_LEAST_RANK = 8  # A narrower matrix is a head.


def orthogonalize(matrices: Tensor) -> Tensor:
    """Bring the singular values of (count, rows, columns) near 1, by Newton-Schulz steps."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of Adam's, so one learning rate serves both."""

    abilities = Abilities(is_static=True)

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        momentum: float,
        weight_decay: float,
        bias_decay: float = 0.0,
    ) -> None:
        if not (lr > 0 and 0 <= momentum < 1 and weight_decay >= 0 and bias_decay >= 0):
            raise ValueError("it needs lr > 0, 0 <= momentum < 1 and decays >= 0")
        shapes: dict[tuple[int, ...], list[Tensor]] = defaultdict(list)
        for p in parameters:
            is_matrix = p.ndim > 1 and min(len(p), p[0].numel()) >= _LEAST_RANK
            shapes[tuple(p.shape) if is_matrix else ()].append(p)
        groups = [{"params": group, "orthogonal": bool(shape)} for shape, group in shapes.items()]
        decays = {"weight_decay": weight_decay, "bias_decay": bias_decay}
        super().__init__(groups, {"lr": lr, "momentum": momentum, **decays})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            gradients = {p: p.grad for p in group["params"] if p.grad is not None}
            if gradients:
                update = self._orthogonal_step if group["orthogonal"] else self._adam_step
                update(list(gradients), list(gradients.values()), group)

    def _buffers(self, weights: list[Tensor], name: str) -> list[Tensor]:
        for weight in weights:
            if name not in self.state[weight]:
                self.state[weight][name] = (
                    torch.zeros(()) if name == "step" else torch.zeros_like(weight)
                )
        return [self.state[weight][name] for weight in weights]

    def _orthogonal_step(
        self, weights: list[Tensor], gradients: list[Tensor], group: dict[str, Any]
    ) -> None:
        momenta = self._buffers(weights, "momentum")
        torch._foreach_lerp_(momenta, gradients, 1 - group["momentum"])
        nesterov = torch.stack(torch._foreach_lerp(gradients, momenta, group["momentum"]))
        steps = orthogonalize(nesterov.flatten(2))
        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
        size = 0.2 * max(steps.shape[1:]) ** 0.5
        steps *= group["lr"] * size  # In a CUDA graph the rate is a tensor, which no `alpha` is.
        torch._foreach_sub_(weights, steps.reshape(nesterov.shape).unbind())

    def _adam_step(
        self, weights: list[Tensor], gradients: list[Tensor], group: dict[str, Any]
    ) -> None:
        if group["bias_decay"] and (biases := [weight for weight in weights if weight.ndim == 1]):
            torch._foreach_mul_(biases, 1 - group["lr"] * group["bias_decay"])
        if on_card := weights[0].is_cuda:  # Or a graph would not count its steps.
            for weight, count in zip(weights, self._buffers(weights, "step"), strict=True):
                self.state[weight]["step"] = count.to(weight.device)
        adamw(
            weights,
            gradients,
            self._buffers(weights, "exp_avg"),
            self._buffers(weights, "exp_avg_sq"),
            [],
            self._buffers(weights, "step"),
            foreach=True,
            capturable=on_card,
            amsgrad=False,
            beta1=0.9,
            beta2=0.99,
            lr=group["lr"],
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
