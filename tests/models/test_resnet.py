import pytest
import torch

from gonnect.models import resnet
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


def test_past_the_area_cap_a_uniform_board_has_one_value():
    torch.manual_seed(0)
    free, capped = (ResNet(4, blocks=2, pool_every=1, stem_width=1, area_cap=n) for n in (None, 49))
    capped.load_state_dict(free.state_dict())  # Its blocks are idle, so the edges do not show.

    def values(network):
        return [network(torch.ones(1, 4, size, size)).value.item() for size in (5, 7, 13)]

    five, seven, thirteen = values(free)
    assert values(capped) == pytest.approx([five, seven, seven], abs=1e-6)
    assert abs(thirteen - seven) > 1e-3


def test_a_card_without_cudnn_is_asked_for_the_fused_layer_once(monkeypatch):
    class OnCard(torch.Tensor):
        is_cuda = True

    calls, fused = [], resnet._fused  # This torch has no cuDNN for a CPU's tensors.
    monkeypatch.setattr(resnet, "_fused", lambda *given: calls.append(1) or fused(*given))
    monkeypatch.setattr(resnet, "_cannot_fuse", set())
    network, planes = ResNet(4, blocks=2, channels=16).half(), torch.rand(2, 4, 3, 3).half()
    with torch.no_grad():
        policy = network(planes.as_subclass(OnCard)).policy
        assert (policy.tolist(), len(calls)) == (network(planes).policy.tolist(), 1)
