"""Give a bot's dead units new weights, for `gonnect train init=` to make use of.

    python scripts/studies/revive.py builtin revived.onnx

A unit that is never active gets no gradient, so training alone cannot bring it back. A revived
unit is unheard at first, so the bot answers as before. It is for bots trained without
`learner.centring`, which lose most of their first two blocks.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from gonnect.games import VectorEnv, load_game
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session
from gonnect.models.resnet import Block, ResNet
from gonnect.players.locate import locate_bot
from gonnect.training.network.export import Exporter, restore
from gonnect.training.network.plugins import build_network
from gonnect.training.network.torch_inference import network_input

GAMES, POSITIONS = 24, 1500
LEAST_ACTIVITY = 0.001
Layer = nn.Conv2d | nn.Linear


def own_positions(bot: BotFile) -> Tensor:
    """From games of the bare policy, on the board that it last trained on."""
    env, random = VectorEnv(GAMES, bot.info.sizes[-1], bot.info.game), np.random.default_rng(0)
    sets = load_game(bot.info.game).feature_sets
    features = next(name for name, count in sets.items() if count == len(bot.info.planes))
    session, planes = Session(bot.model), []
    for _ in range(bot.info.sizes[-1] ** 2):
        planes.append(env.observe(features))
        legal = env.legal_mask()
        logits = session(planes[-1])[0] + random.gumbel(size=legal.shape)
        env.step(np.where(legal, logits, -np.inf).argmax(1))
    kept = random.permutation(np.concatenate(planes))[:POSITIONS]
    return network_input(torch.from_numpy(kept), torch.float32)


def inner_layers(network: ResNet) -> Iterator[tuple[Layer, list[Layer]]]:
    """Each layer that feeds a ReLU directly and stands outside the trunk, and its readers."""
    for block in network.blocks:
        if isinstance(block, Block) and not block.summary:
            yield block.first, [block.second]
    yield network.hidden, [head for head in (network.value, network.extra) if head]


def outputs(network: ResNet, layer: Layer, planes: Tensor) -> Tensor:
    """A row for each of the layer's units."""
    seen: list[Tensor] = []
    with layer.register_forward_hook(lambda _layer, _inputs, output: seen.append(output.clone())):
        network(planes)
    return seen[0].transpose(0, 1).flatten(1)


@torch.no_grad()
def revive(network: ResNet, planes: Tensor) -> list[int]:
    """Leaves each dead unit active half of the time. Returns their number in each layer."""
    counts = []
    for layer, readers in inner_layers(network):
        dead = (outputs(network, layer, planes) > 0).float().mean(1) < LEAST_ACTIVITY
        counts.append(int(dead.sum()))
        for reader in readers:
            reader.weight[:, dead] = 0
        layer.weight[dead] = torch.randn_like(layer.weight[dead]) * layer.weight.std()
        assert layer.bias is not None
        layer.bias[dead] -= outputs(network, layer, planes)[dead].median(1).values
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    bot = BotFile.read(locate_bot(args.bot))
    game, plane_count = load_game(bot.info.game, bot.info.sizes[-1]), len(bot.info.planes)
    network = build_network(bot.info.architecture, game, plane_count)
    assert isinstance(network, ResNet)
    restore(network, bot.model)
    torch.manual_seed(0)
    print("Units revived in each layer:", *revive(network, own_positions(bot)))
    model = Exporter(network, game, plane_count).graph(network)
    args.output.write_bytes(BotFile.create(model, bot.info).to_bytes())


if __name__ == "__main__":
    main()
