"""The learner: takes batches, and gives averaged weights."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.errors import BadInput, Failure
from gonnect.games import load_game

from ...models.abilities import abilities_of
from ..network.devices import compute_dtype
from ..network.export import Exporter
from ..network.inheritance import carry_weights, has_shape_of
from ..network.plugins import build_optimizer
from ..network.torch_inference import network_input
from ..replay.samples import Batch
from ..stage import Stage
from .centring import Centring
from .graphs import UpdateGraphs
from .losses import log_policy, losses
from .symmetry import Symmetry

_LAST_RATE = 0.03  # Of the full rate.


class Learner:
    def __init__(self, network: nn.Module, config: Stage, device: torch.device) -> None:
        average = copy.deepcopy(network)
        self.network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimizer = build_optimizer(config.optimizer, self.network)
        self._centring = Centring(self.network, self.optimizer) if config.learner.centring else None
        self.symmetry = None
        if config.learner.symmetry:
            self.symmetry = Symmetry(network, config.game)
            self.symmetry.impose()
            self.symmetry.keep(self.optimizer)
        self.average = average.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        """The weights that play."""
        self.average.requires_grad_(False).eval().load_state_dict(self.network.state_dict())
        self.samples = self.steps = 0
        self.work = 0.0
        """Samples, times their points, times the weights."""
        self._warming_since = 0
        # Listed once: with a small network, walking its modules would be a twentieth of a step.
        self._parameters: list[Tensor] = list(self.network.parameters())
        self._averaged_parameters: list[Tensor] = list(self.average.parameters())
        self._buffers = list(zip(self.average.buffers(), self.network.buffers(), strict=True))
        self._weight_count = sum(weights.numel() for weights in self._parameters)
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
        # f16's loss scaling waits for the device.
        is_static = all(abilities_of(part).is_static for part in (network, self.optimizer))
        wants_graphs = device.type == "cuda" and config.learner_has_graphs
        self._has_graphs = wants_graphs and is_static and not self._scaler.is_enabled()
        self._graphs: UpdateGraphs | None = None
        self._game, self._features = load_game(config.game, config.size), config.features

    @cached_property
    def exporter(self) -> Exporter:
        return Exporter(self.average, self._game, self._game.plane_count(self._features))

    def rate_factor(self, budget_spent: float | None) -> float:
        """A warm-up, then constant, then a straight fall. A longer budget lifts it again."""
        config, samples = self._config, self.samples - self._warming_since
        factor = min(1, (samples + config.batch) / max(config.warmup_samples, 1))
        if budget_spent is not None and config.decay_share:
            factor *= min(1, max(_LAST_RATE, (1 - budget_spent) / config.decay_share))
        return factor

    def take_over(self, other: "Learner", name: str) -> None:
        """Go on from one with other settings. If the network has grown, it warms up anew."""
        if self.symmetry and not other.symmetry:
            raise BadInput(f"learner.symmetry=true, but {name} was trained without it")
        carry_weights(other.network, self.network, name)
        carry_weights(other.average, self.average, name)
        if has_shape_of(other.network, self.network):
            self.load_state_dict(other.state_dict())
        else:
            self.samples, self.steps, self.work = other.samples, other.steps, other.work
            self._warming_since = self.samples
        self._losses = other._losses

    def upload(self, batch: Batch[np.ndarray]) -> Batch[Tensor]:
        tensors = map(torch.from_numpy, batch)
        if self.device.type == "cuda":
            return Batch(*(t.pin_memory().to(self.device, non_blocking=True) for t in tensors))
        return Batch(*(tensor.to(self.device) for tensor in tensors))

    def step(self, batch: Batch[Tensor], budget_spent: float | None = None) -> None:
        """One update. Nothing here waits for a GPU, except the loss scaling of f16."""
        factor = self.rate_factor(budget_spent)
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * factor
        if self._has_graphs:
            self._graphs = self._graphs or UpdateGraphs(self.optimizer, self.device)
        parts = self._graphs.run(self._update, batch) if self._graphs else self._update(batch)
        self.samples += len(batch.value)
        self.steps += 1
        self.work += self._weight_count * batch.planes[:, 0].numel()
        self._update_average(len(batch.value))
        for name, loss in parts.items():
            self._losses[name].append(loss)

    def _update(self, batch: Batch[Tensor]) -> dict[str, Tensor]:
        if self._centring:
            self._centring.note_board(batch.planes[:, 0])
        is_mixed = self.dtype != torch.float32
        with torch.autocast(self.device.type, self.dtype) if is_mixed else nullcontext():
            prediction = self.network(network_input(batch.planes, torch.float32))
        parts = losses(prediction, batch)
        total = torch.stack([self._weights[name] * loss for name, loss in parts.items()]).sum()
        self.optimizer.zero_grad()
        self._scaler.scale(total).backward()
        self._scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self._parameters, self._config.max_gradient_norm)
        self._scaler.step(self.optimizer)
        self._scaler.update()
        return {name: loss.detach() for name, loss in {"total": total, **parts}.items()}

    def assess(self, batches: Iterable[Batch[np.ndarray]], network: nn.Module) -> dict[str, float]:
        """How a network of its shape does on games that it has not been trained on."""
        each = [self._assess(self.upload(batch), network) for batch in batches]
        names = each[0] if each else ()
        return {f"unseen/{name}": sum(one[name] for one in each) / len(each) for name in names}

    @torch.no_grad()
    def _assess(self, batch: Batch[Tensor], network: nn.Module) -> dict[str, float]:
        prediction = network(network_input(batch.planes, torch.float32))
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

    def leave_f16_if_stuck(self) -> bool:
        """A step that overflows is skipped, and halves the scale. Below 1, none is being taken."""
        if not self._scaler.is_enabled() or self._scaler.get_scale() >= 1:
            return False
        self.dtype, self._scaler = torch.float32, torch.amp.GradScaler(enabled=False)
        self._losses.clear()
        return True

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
            "work": self.work,
            "warming_since": self._warming_since,
        }

    def has_optimizer_of(self, state: dict[str, Any]) -> bool:
        """Its kind shows in the names of its settings, to which a later torch may have added."""
        saved, own = state["optimizer"]["param_groups"], self.optimizer.param_groups
        return len(saved) == len(own) and saved[0].keys() <= own[0].keys()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        # The optimizer's settings come from the config, where the user may have changed them.
        current = self.optimizer.state_dict()["param_groups"]
        self.optimizer.load_state_dict({**state["optimizer"], "param_groups": current})
        self._graphs = None
        if state["scaler"] and self._scaler.is_enabled():
            self._scaler.load_state_dict(state["scaler"])
        self.samples, self.steps = state["samples"], state["steps"]
        self.work, self._warming_since = state["work"], state["warming_since"]

    @torch.no_grad()
    def _update_average(self, count: int) -> None:
        horizon = min(self._config.average_share * self.samples, self._config.max_average_samples)
        weight = count / max(horizon, count)
        torch._foreach_lerp_(self._averaged_parameters, self._parameters, weight)
        for averaged, current in self._buffers:
            if averaged.is_floating_point():
                averaged.lerp_(current, weight)
            else:
                averaged.copy_(current)
