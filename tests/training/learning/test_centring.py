import numpy as np
import pytest
import torch
from tiny import (
    RELEASED_RUN,
    new_state,
    restored,
    tiny_config,
    tiny_stage,
)
from torch import nn

from gonnect.games import load_game
from gonnect.models.resnet import ResNet
from gonnect.training.learning.centring import Centring
from gonnect.training.learning.learner import Learner
from gonnect.training.muon import Muon
from gonnect.training.replay.samples import Batch, empty_batch

LAYERS = {
    "convolution": (lambda: nn.Conv2d(8, 16, 3), (32, 8, 5, 5), (8, 1, 1)),
    "linear": (lambda: nn.Linear(8, 16), (32, 8), (8,)),
    "linear at each point": (lambda: nn.Linear(8, 16), (32, 25, 8), (8,)),
}
OPTIMIZERS = {
    "muon": lambda weights: Muon(weights, lr=0.01, momentum=0.9, weight_decay=0.1),
    "sgd": lambda weights: torch.optim.SGD(weights, lr=0.1, momentum=0.9),
}


def fit(network, optimizer, inputs):
    for _ in range(5):
        optimizer.zero_grad()
        (network(inputs) - 1).sin().mean().backward()
        optimizer.step()


@pytest.mark.parametrize("optimizer", OPTIMIZERS.values(), ids=OPTIMIZERS)
@pytest.mark.parametrize(("make", "shape", "mean_shape"), LAYERS.values(), ids=LAYERS)
def test_a_layer_learns_what_a_plain_one_does_from_inputs_of_zero_mean(
    optimizer, make, shape, mean_shape
):
    torch.manual_seed(0)
    noise, mean = torch.randn(shape).double(), 3 * torch.rand(mean_shape).double()
    noise = torch.cat([noise, -noise])
    plain, centred = make().double(), make().double()
    centred.load_state_dict(plain.state_dict())
    with torch.no_grad():
        centred.bias -= (centred.weight * mean).flatten(1).sum(1)
    before, hooked = plain(noise), optimizer(centred.parameters())
    Centring(centred, hooked)
    fit(plain, optimizer(plain.parameters()), noise)
    fit(centred, hooked, noise + mean)
    torch.testing.assert_close(centred(noise + mean), plain(noise), rtol=0, atol=1e-5)
    assert (plain(noise) - before).abs().mean() > 0.01


def test_layers_with_no_bias_to_move_or_with_groups_learn_as_they_would_without_it():
    weights = []
    for is_centred in False, True:
        torch.manual_seed(0)
        layers = nn.Conv2d(4, 8, 1, bias=False), nn.Conv2d(8, 8, 1, groups=2), nn.Conv2d(8, 8, 1)
        network = nn.Sequential(*layers)
        layers[2].bias.requires_grad_(False)
        optimizer = OPTIMIZERS["sgd"](network.parameters())
        if is_centred:
            Centring(network, optimizer)
        fit(network, optimizer, torch.rand(8, 4, 3, 3))
        weights.append(network.state_dict())
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_what_lies_off_the_board_has_no_part_in_the_mean(tmp_path):
    """A new tower's blocks do nothing, so only a mean could carry it to the first layer."""
    game, random = load_game("hex", 4), np.random.default_rng(0)
    batch = Batch(*map(np.ones_like, empty_batch(game, 8, 16)))
    batch.policy[:] = random.dirichlet(np.ones(game.move_count), 16)
    batch.planes[:] = random.integers(256, size=batch.planes.shape)
    board = np.tri(4, dtype=bool)
    batch.planes[:, 0], batch.legal[:] = 255 * board, board.flatten()
    batch.policy[:] *= batch.legal
    batch.reply[:] = 0
    config = tiny_stage("learner.symmetry=false", "learner.warmup_samples=0")
    config, stems = config.changed({"learner.ownership_weight": 0, "learner.reply_weight": 0}), []
    for outside in 0, 255:
        torch.manual_seed(0)
        learner = Learner(ResNet(8, blocks=1, stem_width=1), config, torch.device("cpu"))
        batch.planes[:, 1:, ~board] = outside
        learner.step(learner.upload(batch))
        stems.append(learner.network.stem.state_dict())
    torch.testing.assert_close(*stems)
    assert stems[0]["bias"].abs().max() > 0.001


def test_it_is_on_by_default_and_a_run_saved_before_the_setting_goes_on_without_it():
    assert restored(RELEASED_RUN).learner._centring is None
    assert new_state(tiny_config("unused")).learner._centring is not None
