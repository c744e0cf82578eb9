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

from ...models.resnet import ResNet
from ..config import TOWER
from .export import Exporter, restore
from .inheritance import tower_of
from .lineage import features_of
from .plugins import TARGET, build_network, is_our_tower
from .shape import check_answers


def load_network(bot: str | Path = "builtin", *, into: nn.Module | None = None) -> nn.Module:
    """A bot's network, on the CPU and in eval mode. Its `features` name the planes that it reads.

    A file chooses no code, so a network of your own comes as `into`, and takes the weights.
    """
    file = _read(bot)
    if into is not None:
        restore(_checked(into), file.model)
    elif not is_our_tower(file.info.architecture):
        raise BadInput(
            f"{bot} has the network {file.info.architecture.get(TARGET)}, and a stored file may "
            "not choose code to run; build it yourself, and pass it as into="
        )
    network = tower_of(file) if into is None else into
    vars(network)["features"] = features_of(file)
    return network.eval()


def save_bot(network: nn.Module, path: str | Path, *, like: str | Path = "builtin") -> None:
    """Write a bot that plays the game, and reads the planes, of the bot `like`."""
    model, network = _read(like), copy.deepcopy(_checked(network)).cpu().float().eval()
    game, planes = load_game(model.info.game, *model.info.sizes[-1:]), len(model.info.planes)
    if not isinstance(path, str | Path):
        raise BadInput(f"a bot is saved to a path, not to a {type(path).__name__}")
    check_output(Path(path), BOT_FILE)
    if not all(tensor.isfinite().all() for tensor in network.state_dict().values()):
        raise BadInput("the network's weights are not all finite, so it was not saved")
    check_answers(network, game, features_of(model))
    info = model.info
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
    """Whether these are the settings of our own tower, and give a network like this one."""
    with suppress(BadInput), torch.device("meta"):
        return is_our_tower(settings) and repr(build_network(settings, game, planes)) == repr(
            network
        )
    return False


def _architecture(network: nn.Module, game: Game, planes: int) -> dict[str, Any]:
    """The settings of a tower, so that it can be trained on; or else only a class's name."""
    if type(network) is not ResNet:
        return {TARGET: f"{type(network).__module__}.{type(network).__qualname__}"}
    with suppress(AttributeError, IndexError):  # Its layers may have been replaced.
        settings = {TARGET: TOWER, **_settings_of(network)}
        if _builds(settings, network, game, planes):
            return settings
    return {TARGET: "torch.nn.Module"}


def _settings_of(tower: Any) -> dict[str, Any]:
    pooling = (number for number, block in enumerate(tower.blocks, 1) if block.summary)
    return {
        "blocks": len(tower.blocks),
        "channels": tower.stem.out_channels,
        "bottleneck": tower.blocks[0].down is not None,
        "pool_every": next(pooling, 0),
        "head_channels": tower.summary.conv.out_channels,
        "stem_width": tower.stem.kernel_size[0],
    }
