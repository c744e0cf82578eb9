"""A bot's network as the page reads it, if it is one that the page can run."""

import re
from base64 import b64encode
from typing import Any

import numpy as np
from onnx import numpy_helper

from gonnect.errors import BadInput
from gonnect.games import Game
from gonnect.inference.bot_file import BotFile
from gonnect.inference.runtime import Session

RESNET = "gonnect.models.resnet.ResNet"
MAX_BYTES = 100_000_000

_CONVOLUTION = re.compile(r"stem|summary\.conv|blocks\.\d+\.(down|first|second|up|summary\.conv)")
_LINEAR = re.compile(r"hidden|value|policy|aids|extra|blocks\.\d+\.bias")


def page_layers(bot: BotFile, game: Game, name: str) -> dict[str, dict[str, Any]]:
    """Each layer's `shape`, and its `weight` and `bias` as float32 in base 64."""
    if obstacle := _obstacle(bot):
        raise BadInput(
            f"a page cannot run {name}: {obstacle}; export it as .onnx, or use `gonnect serve`"
        )
    _check_runs(bot, game, name)
    layers: dict[str, dict[str, Any]] = {}
    for tensor in bot.model.graph.initializer:
        layer, _, part = tensor.name.rpartition(".")
        data = numpy_helper.to_array(tensor).astype("<f4").tobytes()
        layers.setdefault(layer, {})[part] = b64encode(data).decode()
        if part == "weight":
            layers[layer]["shape"] = list(tensor.dims)
    return layers


def _obstacle(bot: BotFile) -> str | None:
    tensors = bot.model.graph.initializer
    if (target := bot.info.architecture.get("_target_")) != RESNET:
        return f"its network is {str(target)[:80]}, and a page runs only {RESNET}"
    if sum(len(tensor.raw_data) for tensor in tensors) > MAX_BYTES:
        return f"its weights are over {MAX_BYTES // 1_000_000} MB, which is the limit"
    for tensor in tensors:
        layer, _, part = tensor.name.rpartition(".")
        is_convolution = _CONVOLUTION.fullmatch(layer)
        if part not in ("weight", "bias") or not (is_convolution or _LINEAR.fullmatch(layer)):
            return f"it has a tensor {tensor.name[:80]!r}, for which a page has no layer"
        if is_convolution and part == "weight" and tensor.dims[2:] not in ([1, 1], [3, 3]):
            return f"its layer {layer} is not a 1x1 or 3x3 convolution"
    return None


def _check_runs(bot: BotFile, game: Game, name: str) -> None:
    """If its own graph runs, its tensors fit together, and the kernels stay within them."""
    bot.check(game, name)
    try:
        logits, _ = Session(bot.model)(np.ones((1, len(bot.info.planes), *game.shape), np.uint8))
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise BadInput(f"{name} is damaged: {str(error).splitlines()[0]}") from None
    if logits.shape != (1, game.move_count):
        raise BadInput(f"the network of {name} does not fit the moves of {game.name}")
