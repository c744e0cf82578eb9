"""The learner: takes batches, and gives averaged weights."""

import copy
from collections import defaultdict
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.errors import Failure

from ..config import TrainConfig
from ..network.devices import compute_dtype
from ..network.plugins import build_optimizer
from ..network.torch_inference import network_input
from ..replay.samples import Batch
from .centring import Centring
from .losses import log_policy, losses


class Learner:
    def __init__(self, network: nn.Module, config: TrainConfig, device: torch.device) -> None:
        self.network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(self.network).requires_grad_(False).eval()
        """The weights that play."""
        self.optimizer = build_optimizer(config.optimizer, self.network)
        if config.learner.centring:
            Centring(self.network, self.optimizer)
        self.samples = self.steps = 0
        self.device, self.dtype = device, compute_dtype(device, config.learner.precision)
        self._config = config.learner
        self._rates = [group["lr"] for group in self.optimizer.param_groups]
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.dtype == torch.float16)
        self._weights = {
            "policy": 1.0,
            "value": config.learner.value_weight,
            "ownership": config.learner.ownership_weight,
            "reply": config.learner.reply_weight,
        }
        self._losses: dict[str, list[Tensor]] = defaultdict(list)

    @property
    def rate_factor(self) -> float:
        """A warm-up, then constant. It counts samples, so a run can always be extended."""
        return min(1, (self.samples + self._config.batch) / max(self._config.warmup_samples, 1))

    def upload(self, batch: Batch[np.ndarray]) -> Batch[Tensor]:
        tensors = map(torch.from_numpy, batch)
        if self.device.type == "cuda":
            return Batch(*(t.pin_memory().to(self.device, non_blocking=True) for t in tensors))
        return Batch(*(tensor.to(self.device) for tensor in tensors))

    def step(self, batch: Batch[Tensor]) -> None:
        """One update. Nothing here waits for a GPU, except the loss scaling of f16."""
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * self.rate_factor
        is_mixed = self.dtype != torch.float32
        with torch.autocast(self.device.type, self.dtype) if is_mixed else nullcontext():
            prediction = self.network(network_input(batch.planes, torch.float32))
        parts = losses(prediction, batch)
        total = torch.stack([self._weights[name] * loss for name, loss in parts.items()]).sum()
        self.optimizer.zero_grad()
        self._scaler.scale(total).backward()
        self._scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.network.parameters(), self._config.max_gradient_norm)
        self._scaler.step(self.optimizer)
        self._scaler.update()
        self.samples += len(batch.value)
        self.steps += 1
        self._update_average(len(batch.value))
        for name, loss in {"total": total, **parts}.items():
            self._losses[name].append(loss.detach())

    @torch.no_grad()
    def assess(self, batch: Batch[Tensor]) -> dict[str, float]:
        """How the averaged weights do on games that they have not been trained on."""
        prediction = self.average(network_input(batch.planes, torch.float32))
        logs, parts = log_policy(prediction, batch), losses(prediction, batch)
        is_right = prediction.value * batch.result > 0
        return {
            "policy_entropy": float(-(logs.exp() * logs).sum(1).mean()),
            "value_accuracy": float(is_right.sum() / (batch.result != 0).sum().clamp_min(1)),
            "policy_loss": float(parts["policy"]),
            "value_loss": float(parts["value"]),
        }

    def take_losses(self) -> dict[str, float]:
        """The mean losses since the last call."""
        means = {name: float(torch.stack(values).mean()) for name, values in self._losses.items()}
        self._losses.clear()
        return means

    def check_finite(self) -> None:
        tensors = [*self.network.state_dict().values(), *self.average.state_dict().values()]
        if not self._scaler.is_enabled():  # Under f16, a step that overflows is merely skipped.
            tensors += self._losses.get("total", [])[-1:]
        if not torch.stack([tensor.isfinite().all() for tensor in tensors]).all():
            raise Failure(
                "training diverged: the loss or weights are no longer finite, and were not saved. "
                "Resume from the last checkpoint with a lower optimizer.lr"
            )

    def state_dict(self) -> dict[str, Any]:
        """All but the averaged weights, which the checkpoint's bot holds."""
        return {
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "scaler": self._scaler.state_dict(),
            "samples": self.samples,
            "steps": self.steps,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        # The optimizer's settings come from the config, where the user may have changed them.
        current = self.optimizer.state_dict()["param_groups"]
        self.optimizer.load_state_dict({**state["optimizer"], "param_groups": current})
        if state["scaler"]:
            self._scaler.load_state_dict(state["scaler"])
        self.samples, self.steps = state["samples"], state["steps"]

    @torch.no_grad()
    def _update_average(self, count: int) -> None:
        horizon = min(self._config.average_share * self.samples, self._config.max_average_samples)
        weight = count / max(horizon, count)
        torch._foreach_lerp_(
            list(self.average.parameters()), list(self.network.parameters()), weight
        )
        for averaged, current in zip(self.average.buffers(), self.network.buffers(), strict=True):
            if averaged.is_floating_point():
                averaged.lerp_(current, weight)
            else:
                averaged.copy_(current)
