"""Weights that pass from a bot, or from a smaller network, into the one that trains on."""

import torch
from torch import nn

from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile

from ...models.abilities import abilities_in, abilities_of
from .export import restore, stored_weights
from .plugins import build_network


def inherit_weights(network: nn.Module, bot: BotFile) -> None:
    """A network that can grow may be larger than the bot's. Any other must have its shape."""
    if abilities_of(network).grow and abilities_in(bot.info.architecture).grow:
        carry_weights(network_in(bot), network, "the bot of init=")
    else:
        restore(network, bot.model)


def network_in(bot: BotFile) -> nn.Module:
    """The network of a bot whose file tells how to build it."""
    with torch.device("meta"):  # What the file claims takes no memory until its tensors agree.
        own = build_network(bot.info.architecture, load_game(bot.info.game), len(bot.info.planes))
    own.load_state_dict(stored_weights(own, bot.model), assign=True)
    return own


def has_shape_of(network: nn.Module, other: nn.Module) -> bool:
    ours, theirs = ({k: t.shape for k, t in n.state_dict().items()} for n in (network, other))
    return ours == theirs


def carry_weights(source: nn.Module, target: nn.Module, name: str) -> None:
    """Afterwards both answer alike. `name` is the source's, for the message if they cannot."""
    if has_shape_of(source, target):
        target.load_state_dict(source.state_dict())
    elif type(source) is not type(target) or not (grow := abilities_of(target).grow):
        raise BadInput(f"{name} cannot grow into this model: only our own tower can grow")
    else:
        try:
            grow(source, target)
        except ValueError as reason:
            raise BadInput(f"{name} cannot grow into this model: {reason}") from None
