import pytest
import torch

from gonnect.models.resnet import ResNet


@pytest.mark.parametrize("bottleneck", [False, True])
@pytest.mark.parametrize("size", [3, 19])
def test_one_network_plays_every_size_and_every_weight_learns(size, bottleneck):
    torch.manual_seed(0)
    network = ResNet(4, extra_moves=1, blocks=2, channels=16, bottleneck=bottleneck, pool_every=2)
    optimizer = torch.optim.SGD(network.parameters(), 1e-3)
    for _ in range(2):  # A block starts as the identity, which hides its inside from one step.
        prediction = network(torch.rand(5, 4, size, size))
        sum(head.square().mean() for head in prediction).backward()
        optimizer.step()
    moves = size * size + 1
    assert [head.shape for head in prediction] == [(5, moves), (5,), (5, 2, moves - 1), (5, moves)]
    assert all(weights.grad.any() for weights in network.parameters())
