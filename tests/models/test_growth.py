import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.inference.calibration import Calibration
from gonnect.models.growth import grow
from gonnect.models.resnet import ResNet
from gonnect.players.locate import locate_bot
from gonnect.training.network.inheritance import network_in
from gonnect.training.network.lineage import features_of
from gonnect.training.network.torch_inference import network_input


def trained(**shape):
    network = ResNet(5, **shape)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    return network


@settings(max_examples=25)
@given(st.tuples(*[st.integers(0, 3)] * 4), st.booleans(), st.integers(0, 2))
def test_a_grown_network_gives_the_same_answers(more, bottleneck, pool_every):
    torch.manual_seed(0)
    kind = {"bottleneck": bottleneck, "pool_every": pool_every, "extra_moves": 1}
    small = trained(blocks=2, channels=6, head_channels=4, **kind)
    large = ResNet(
        5 + more[3], blocks=2 + more[0], channels=6 + more[1], head_channels=4 + more[2], **kind
    )
    grow(small, large)
    planes = torch.rand(3, 5 + more[3], 4, 4)
    torch.testing.assert_close(large(planes), small(planes[:, :5]))


def test_all_that_was_added_can_learn():
    torch.manual_seed(0)
    large = ResNet(5, blocks=3, channels=12)
    grow(trained(blocks=2, channels=6), large)
    before = {name: weights.clone() for name, weights in large.state_dict().items()}
    optimizer = torch.optim.SGD(large.parameters(), lr=0.01)
    for _ in range(3):
        optimizer.zero_grad()
        sum(head.square().mean() for head in large(torch.randn(8, 5, 4, 4).abs())).backward()
        optimizer.step()
    for name in "stem.weight", "blocks.0.first.weight", "blocks.2.first.weight":
        assert (large.state_dict()[name] != before[name])[6:].any(), name


def test_added_channels_begin_as_faint_as_those_of_a_shipped_bot():
    bot = BotFile.read(locate_bot("builtin"))
    small = network_in(bot)
    planes, old = small.stem.in_channels, small.stem.out_channels
    torch.manual_seed(0)
    large = ResNet(planes, blocks=6, channels=2 * old, pool_every=2, stem_width=1)
    grow(small, large)
    inputs = torch.from_numpy(Calibration.random(load_game(size=13), features_of(bot)).planes)
    outputs = large.stem(network_input(inputs, torch.float32)).relu()
    assert 0.2 < outputs[:, old:].norm() / outputs[:, :old].norm() < 2
