"""What the network is trained to predict."""

import torch
from torch import Tensor
from torch.nn import functional

from ...models.prediction import Prediction
from ..replay.samples import NO_REPLY, Batch


def losses(prediction: Prediction, batch: Batch[Tensor]) -> dict[str, Tensor]:
    """The mean cross-entropy of each head that the network has."""
    found = {
        "policy": -(batch.policy * log_policy(prediction, batch)).sum(1).mean(),
        "value": _signed_cross_entropy(prediction.value, batch.value).mean(),
    }
    if prediction.ownership is not None:
        counted = (batch.planes[:, :1].flatten(2) > 0) & batch.is_decided[:, None, None]
        errors = _signed_cross_entropy(prediction.ownership, batch.ownership)
        found["ownership"] = (errors * counted).sum() / (2 * counted.sum()).clamp_min(1)
    if prediction.reply is not None:
        total = functional.cross_entropy(
            prediction.reply.float(), batch.reply, ignore_index=NO_REPLY, reduction="sum"
        )
        found["reply"] = total / len(batch.reply)
    return found


def log_policy(prediction: Prediction, batch: Batch[Tensor]) -> Tensor:
    return torch.where(batch.legal, prediction.policy.float(), -1e4).log_softmax(1)


def _signed_cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    """Between tanh(logits) and a target in [-1, 1], each read as a probability."""
    return functional.binary_cross_entropy_with_logits(
        2 * logits.float(), (target.float() + 1) / 2, reduction="none"
    )
