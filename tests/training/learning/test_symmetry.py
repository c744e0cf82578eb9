import numpy as np
import pytest
import torch
from tiny import restored

from gonnect.games import load_game
from gonnect.models.resnet import ResNet
from gonnect.training.learning import symmetry
from gonnect.training.learning.symmetry import Symmetry


@pytest.mark.parametrize(
    ("name", "count", "shape"),
    [
        ("gonnect", 8, {"stem_width": 1}),
        ("gonnect", 8, {"bottleneck": True, "channels": 48}),
        ("hex", 2, {}),
        ("y", 2, {}),
        ("havannah", 4, {}),
    ],
)
def test_a_tower_with_shared_weights_answers_alike_in_the_games_mirrors(name, count, shape):
    game = load_game(name, 5)
    planes = len(game.planes)
    torch.manual_seed(0)
    network = ResNet(planes, **{"blocks": 2, "pool_every": 2, "channels": 16} | shape)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    boards = symmetry._random_boards(game)[:4]

    def agreeing():
        """The game's own symmetries and planes are the judge, and not the motions found."""
        found = 0
        for index, mapping in enumerate(game.symmetries):
            plain, mirrored = (
                network(torch.from_numpy(symmetry._planes(boards, s, planes)) / 255)
                for s in (0, index)
            )
            points = np.flatnonzero(game.on_board)
            moved = mirrored.policy[:, mapping[points].astype(int)]
            found += torch.allclose(moved, plain.policy[:, points], atol=1e-4) and torch.allclose(
                mirrored.value, plain.value, atol=1e-4
            )
        return found

    shared = Symmetry(network, name)
    assert (agreeing(), shared.holds()) == (1, False)
    shared.impose()
    assert (agreeing(), shared.holds()) == (count, True)


def test_training_keeps_the_weights_shared_in_both_networks(finished_run):
    learner = restored(finished_run).learner
    assert learner.network.blocks[0].second.weight.any()
    assert all(Symmetry(n, "gonnect").holds() for n in (learner.network, learner.average))
