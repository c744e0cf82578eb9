import pytest
import torch
from revive import inner_layers, outputs, revive

from gonnect.models.resnet import ResNet


@pytest.mark.parametrize("shape", [{}, {"bottleneck": True}, {"extra_moves": 1}], ids=str)
@torch.no_grad()
def test_dead_units_come_alive_and_the_answers_stay(shape):
    torch.manual_seed(0)
    network, planes = ResNet(3, blocks=3, channels=16, **shape), torch.rand(64, 3, 5, 5)
    for weight in network.parameters():
        weight.normal_(std=0.2)
    for layer, _ in inner_layers(network):
        layer.bias[:2] = -1000
    before = network(planes)

    counts = revive(network, planes)

    assert len(counts) == 3 and min(counts) >= 2
    for layer, _ in inner_layers(network):
        activity = (outputs(network, layer, planes)[:2] > 0).float().mean(1)
        assert activity.tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    torch.testing.assert_close(network(planes), before, atol=1e-3, rtol=0)
