"""Each loss against a value worked out by hand, on a board of three points and a hole."""

from math import atanh, log

import pytest
import torch

from gonnect.models.prediction import Prediction
from gonnect.training.learning.losses import losses
from gonnect.training.replay.samples import NO_REPLY, Batch

BATCH = Batch(
    planes=torch.tensor([255, 255, 255, 0], dtype=torch.uint8).view(1, 1, 2, 2).expand(2, 1, 2, 2),
    legal=torch.tensor([[True, True, False, False], [True, True, True, False]]),
    policy=torch.tensor([[0.5, 0.5, 0, 0], [0, 0, 1.0, 0]]),
    value=torch.tensor([1.0, -0.5]),
    result=torch.tensor([1.0, -1.0]),
    ownership=torch.tensor([[[1, -1, 0, 1], [1, 0, 0, 1]], [[1, 1, 1, 1]] * 2], dtype=torch.int8),
    is_decided=torch.tensor([True, False]),
    reply=torch.tensor([1, NO_REPLY]),
)
PREDICTION = Prediction(
    policy=torch.tensor([[1.0, 3, 99, 99], [1, 1, 2, 99]]).log(),
    value=torch.tensor([atanh(0.6), atanh(-0.2)]),  # Chances of 0.8 and 0.4.
    ownership=torch.full((2, 2, 4), atanh(0.5)),  # Chances of 0.75.
    reply=torch.tensor([[1.0, 2, 1, 1], [9, 1, 1, 1]]).log(),
)
OWN, OTHER, NOBODYS = -log(0.75), -log(0.25), -(log(0.75) + log(0.25)) / 2


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("policy", (-(log(1 / 4) + log(3 / 4)) / 2 - log(2 / 4)) / 2),  # Over the legal moves.
        ("value", (-log(0.8) - 0.25 * log(0.4) - 0.75 * log(0.6)) / 2),
        ("ownership", (2 * OWN + OTHER + 3 * NOBODYS) / 6),  # On the board, in decided games.
        ("reply", -log(2 / 5) / 2),  # A missing reply counts as none.
    ],
)
def test_each_head_has_its_cross_entropy(head, expected):
    assert float(losses(PREDICTION, BATCH)[head]) == pytest.approx(expected, abs=1e-6)


def test_a_network_without_auxiliary_heads_has_no_losses_for_them():
    assert set(losses(Prediction(*PREDICTION[:2]), BATCH)) == {"policy", "value"}
