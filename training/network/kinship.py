"""A bot of one game as the first weights of a kindred one, such as its rules on another board."""

from dataclasses import replace

import torch

from gonnect.games import Game, load_game
from gonnect.games.kit import GraphGame
from gonnect.games.registry import game_names
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import locate_bot

from ...models.abilities import OWN_TARGETS, TARGET
from .export import Exporter
from .inheritance import network_in
from .lineage import cost_of
from .plugins import build_network

_LEAST_SHARED = 0.75  # Of the planes that either reads.


def first_bot(name: str, game: Game) -> BotFile:
    """The bot of `init=`, made over for `game` if its own is a kindred one."""
    bot = BotFile.read(locate_bot(name, game.name))
    bot = _adapted(bot, game) if _is_kindred(bot, game) else bot
    bot.check(game, f"init={name}")
    return bot


def _is_kindred(bot: BotFile, game: Game) -> bool:
    """Whether it plays another game, in which most planes and all extra moves have these names."""
    is_other = bot.info.game != game.name and bot.info.game in game_names()
    if not is_other or bot.info.architecture.get(TARGET) not in OWN_TARGETS:
        return False
    own_game = load_game(bot.info.game)
    theirs = _without_additions(bot.info.planes, own_game)
    ours = _without_additions(game.plane_names(game.training_features), game)
    return (
        len(theirs & ours) >= _LEAST_SHARED * len(theirs | ours)
        and own_game.extra_moves == game.extra_moves
    )


def _without_additions(planes: list[str], game: Game) -> set[str]:
    """Less its `last_planes`, which it adds to another game's, as a map does to Y's."""
    return set(planes).difference(game.last_planes if isinstance(game, GraphGame) else ())


@torch.no_grad()
def _adapted(bot: BotFile, game: Game) -> BotFile:
    """As a bot of `game` that has learned no board. Planes that are new to it start unheard."""
    planes, weights = game.plane_names(game.training_features), network_in(bot).state_dict()
    columns = dict(zip(bot.info.planes, weights["stem.weight"].unbind(1), strict=True))
    unheard = torch.zeros_like(weights["stem.weight"][:, 0])
    weights["stem.weight"] = torch.stack([columns.get(name, unheard) for name in planes], 1)
    network = build_network(bot.info.architecture, game, len(planes))
    network.load_state_dict(weights)
    model = Exporter(network, game, len(planes)).graph(network)
    info = replace(
        bot.info, game=game.name, planes=planes, sizes=[], compute=cost_of(bot), version=None
    )
    return replace(bot, model=model, info=info)
