"""The first weights of a run that starts from a bot."""

import torch
from torch import nn

from gonnect.errors import BadInput
from gonnect.games import Game
from gonnect.inference.bot_file import BotFile

from ...models.growth import grow
from ...models.resnet import ResNet
from .export import restore, stored_weights
from .plugins import TARGET, build_network

_RESNET = f"{ResNet.__module__}.{ResNet.__name__}"


def inherit_weights(network: nn.Module, bot: BotFile, game: Game) -> None:
    """Our own tower may be larger than the bot's. Any other network must have its shape."""
    if type(network) is not ResNet or bot.info.architecture.get(TARGET) != _RESNET:
        return restore(network, bot.model)
    with torch.device("meta"):  # What the file claims takes no memory until its tensors agree.
        own = build_network(bot.info.architecture, game, len(bot.info.planes))
    assert isinstance(own, ResNet)
    own.load_state_dict(stored_weights(own, bot.model), assign=True)
    try:
        grow(own, network)
    except ValueError as reason:
        raise BadInput(f"the bot of init= cannot grow into this model: {reason}") from None
