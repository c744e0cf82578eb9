import json
import re
from functools import cache

import pytest

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile, BotInfo
from gonnect.play.standalone.page import exported_page
from gonnect.play.standalone.weights import RESNET
from gonnect.players.locate import has_shipped_bot, locate_bot

# Between them and the built-in one, every kind of layer, in widths that fill no whole vector.
NARROW = {"blocks": 2, "channels": 22, "bottleneck": True, "pool_every": 2, "head_channels": 5}
PLAIN = {"blocks": 1, "channels": 9, "pool_every": 0, "head_channels": 3}


@cache
def untrained(name):
    """Games with as many extra moves share one traced graph, which takes seconds to make."""
    import torch

    from gonnect.models.resnet import ResNet
    from gonnect.training.network.export import Exporter

    def network_for(game):
        planes, shape = len(game.planes), PLAIN if game.extra_moves else NARROW
        network = ResNet(planes, len(game.extra_moves), **shape)
        if not game.extra_moves:
            network.stem = torch.nn.Conv2d(planes, shape["channels"], 1)
        for tensor in network.parameters():
            torch.nn.init.normal_(tensor, std=0.15, generator=random)
        return network

    game, random = load_game(name), torch.Generator().manual_seed(0)
    like = load_game({0: "hex", 1: "clumps", 2: "coil"}[len(game.extra_moves)], 4)
    model = Exporter(network_for(like), like, len(like.planes)).graph(network_for(game))
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = len(game.planes)
    size = 4 if 4 in game.sizes else game.sizes[0]
    return BotFile.create(model, BotInfo(name, list(game.planes), {"_target_": RESNET}, [size], {}))


@pytest.fixture(scope="session")
def bot_of(tmp_path_factory):
    """The path of a bot for a game: the shipped one, unless the game is to try odd networks."""

    @cache
    def written(name):
        if name.startswith("builtin"):
            return name
        if has_shipped_bot(name) and name != "hex":
            return locate_bot("builtin", name)
        path = tmp_path_factory.mktemp(name) / "bot.onnx"
        path.write_bytes(untrained(name).to_bytes())
        return path

    return written


@pytest.fixture(scope="session")
def page_of(bot_of, tmp_path_factory):
    """The path of that bot's page."""

    @cache
    def exported(name):
        path = tmp_path_factory.mktemp(name) / "bot.html"
        path.write_bytes(exported_page(str(bot_of(name)), lambda part: None))
        return path

    return exported


@pytest.fixture(scope="module")
def offline(browser):
    size = {"width": 1000, "height": 760}
    return browser.new_context(offline=True, reduced_motion="reduce", viewport=size)


@pytest.fixture(scope="module")
def engine_of(offline, page_of):
    """`engine_of(game)(function, argument)` calls JavaScript that can use that page's `engine`."""

    @cache
    def started(name):
        text, page = page_of(name).read_text(encoding="utf-8"), offline.new_page()
        script, contents = (
            re.search(f'id="{part}">(.*?)</script>', text)[1] for part in ("engine", "contents")
        )
        start = 'modules["engine/engine.js"].Engine.start(JSON.parse(contents))'
        page.evaluate(
            f"async contents => {{ {json.loads(script)}; window.engine = await {start}; "
            "window.signal = new AbortController().signal }",
            contents,
        )
        return page.evaluate

    return started
