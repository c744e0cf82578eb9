"""A bot's way to torch and back, for users."""

import copy
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from gonnect.errors import BadInput
from gonnect.games import Game, load_game
from gonnect.inference.bot_file import BotFile
from gonnect.outputs import BOT_FILE, check_output, write_output
from gonnect.players.locate import locate_bot
from gonnect.players.specs import split_spec

from ...models.abilities import TARGET, abilities_in, abilities_of
from .export import Exporter, restore
from .inheritance import network_in
from .lineage import features_in, features_of
from .plugins import build_network
from .shape import check_answers


def load_network(bot: str | Path = "builtin", *, into: nn.Module | None = None) -> nn.Module:
    """A bot's network, on the CPU and in eval mode. Its `features` name the planes that it reads.

    A file chooses no code, so a network of your own comes as `into`, and takes the weights.
    """
    file = _read(bot)
    if into is not None:
        restore(_checked(into), file.model)
    elif not abilities_in(file.info.architecture).settings_of:
        raise BadInput(
            f"{bot} has the network {file.info.architecture.get(TARGET)}, and a stored file may "
            "not choose code to run; build it yourself, and pass it as into="
        )
    network = network_in(file) if into is None else into
    vars(network).update(features=features_of(file), bot_info=file.info)
    return network.eval()


def save_bot(network: nn.Module, path: str | Path, *, like: str | Path | None = None) -> None:
    """Write a bot that plays the game, and reads the planes, of the bot `like`.

    By default that is the bot which the network was loaded from, or else `builtin`. It also gives
    the board sizes, and the record of what it cost if the network has its shape.
    """
    network = copy.deepcopy(_checked(network)).cpu().float().eval()
    info = (like is None and vars(network).get("bot_info")) or _read(like or "builtin").info
    game, planes = load_game(info.game, *info.sizes[-1:]), len(info.planes)
    if not isinstance(path, str | Path):
        raise BadInput(f"a bot is saved to a path, not to a {type(path).__name__}")
    check_output(Path(path), BOT_FILE)
    if not all(tensor.isfinite().all() for tensor in network.state_dict().values()):
        raise BadInput("the network's weights are not all finite, so it was not saved")
    check_answers(network, game, features_in(info))
    if not _builds(info.architecture, network, game, planes):
        info = replace(info, architecture=_architecture(network, game, planes), compute={})
    try:
        graph = Exporter(network, game, planes).graph(network)
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise BadInput(f"torch.onnx.export cannot trace the network: {cause}") from None
    write_output(Path(path), BOT_FILE, BotFile.create(graph, info).to_bytes())


def _read(bot: str | Path) -> BotFile:
    file = BotFile.read(locate_bot(split_spec(str(bot))[0]))
    file.check(load_game(file.info.game), str(bot))
    return file


def _checked(network: nn.Module) -> nn.Module:
    if not isinstance(network, nn.Module):
        raise BadInput(f"a network is a torch.nn.Module, not a {type(network).__name__}")
    return network


def _builds(settings: dict[str, Any], network: nn.Module, game: Game, planes: int) -> bool:
    """Whether a file may build a network by these settings, and it is one like this."""
    if not abilities_in(settings).settings_of:
        return False
    with suppress(BadInput), torch.device("meta"):
        return repr(build_network(settings, game, planes)) == repr(network)
    return False


def _architecture(network: nn.Module, game: Game, planes: int) -> dict[str, Any]:
    """The settings of a tower, so that it can be trained on; or else only a class's name."""
    named = {TARGET: f"{type(network).__module__}.{type(network).__qualname__}"}
    if not (settings_of := abilities_of(network).settings_of):
        return named
    with suppress(AttributeError, IndexError):  # Its layers may have been replaced.
        if _builds(settings := named | settings_of(network), network, game, planes):
            return settings
    return {TARGET: "torch.nn.Module"}
