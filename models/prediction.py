"""What a network returns. Any module that returns this can be trained."""

from typing import NamedTuple

from torch import Tensor


class Prediction(NamedTuple):
    """Logits, for the player to move. The training-only heads may be left out."""

    policy: Tensor
    """(batch, moves)."""
    value: Tensor
    """(batch,). The value is its tanh."""
    ownership: Tensor | None = None
    """(batch, 2, points). Their tanh is whose stone ends on a point, and whose winning chain."""
    reply: Tensor | None = None
    """(batch, moves): the move after this one."""
