import numpy as np
import pytest
import torch
from games.walks import random_steps, set_up
from tiny import restored

from gonnect.games import load_game
from gonnect.games.batch import observations
from gonnect.models.resnet import ResNet
from gonnect.training.learning.motions import motions_of
from gonnect.training.learning.symmetry import Symmetry


def answers(network, game, states):
    planes = observations(game, np.array(states), len(game.planes))
    return network(torch.from_numpy(planes) / 255)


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
    boards = [b.copy() for b in random_steps(name, 5, 0)][3:7]

    def agreeing():
        """The game's own symmetries and planes are the judge, and not the motions found."""
        found = 0
        for index, mapping in enumerate(game.symmetries):
            plain, mirrored = (
                answers(network, game, [board.state(s) for board in boards]) for s in (0, index)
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


@pytest.mark.parametrize(
    ("name", "features", "count"),
    [
        *(("hex", features, 4) for features in ("all", "stones")),
        *(("twixt", "all", 8), ("onyx", "all", 4), ("chameleon", "all", 4), ("exo-hex", "all", 4)),
        *(("unlur", "all", 4), ("y", "stones", 2), ("pex", "all", 1), ("clumps", "all", 8)),
    ],
)
def test_mirrors_that_exchange_the_colours_count_too(name, features, count):
    assert len(motions_of(name, load_game(name).plane_count(features))) == count


def test_a_shared_tower_plays_hex_alike_as_either_colour():
    game, network = load_game("hex", 4), ResNet(16, blocks=1, channels=16)
    Symmetry(network, "hex").impose()
    boards = set_up("hex", 4, "B1 C2", "D1"), set_up("hex", 4, "A4", "A2 B3", "white")
    black, white = answers(network, game, [b.state() for b in boards]).policy.reshape(2, 4, 4)
    assert torch.allclose(black, white.T, atol=1e-5) and not torch.allclose(black, white, atol=1e-5)


def test_training_keeps_the_weights_shared_in_both_networks(finished_run):
    learner = restored(finished_run).learner
    assert learner.network.blocks[0].second.weight.any()
    assert all(Symmetry(n, "gonnect").holds() for n in (learner.network, learner.average))
