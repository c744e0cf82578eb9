"""A bot as the first weights of another game."""

from copy import deepcopy

import pytest
import torch
from tiny import new_state, stage_of

from gonnect import BadInput
from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import shipped_bot
from gonnect.training import load_config
from gonnect.training.network.inheritance import network_in


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("poly-y", "poly-y-heptagon"),
        ("mudcrack-small", "y"),
        ("star-star", "double-star"),
        ("twixt", "twixt-boxed"),
    ],
)
def test_a_kindred_bot_reads_each_plane_by_its_name_and_ignores_the_new_ones(source, target):
    bot, game = BotFile.read(shipped_bot(source)), load_game(target)
    settings = f"game={target}", f"size={game.size}", f"init=builtin:{source}", "samples=64"
    state = new_state(load_config(*settings, "device=cpu", "threads=1"))
    names = game.plane_names(game.training_features)
    rng, blank = torch.Generator().manual_seed(0), torch.zeros(2, 6, 6).double()
    planes = {name: torch.rand(2, 6, 6, generator=rng).double() for name in names}
    theirs = torch.stack([planes.get(name, blank) for name in bot.info.planes], 1)
    ours = torch.stack(list(planes.values()), 1)
    # In float32, the order in which the planes are summed would show.
    adapted, original = deepcopy(state.learner.average).double(), network_in(bot).double()
    torch.testing.assert_close(adapted(ours), original(theirs))
    made = state.bot().info
    assert (made.game, made.sizes) == (target, [state.source.board.size])
    assert made.compute["samples"] == bot.info.compute["samples"]


@pytest.mark.parametrize(("source", "target"), [("hex", "gonnect"), ("havannah", "star")])
def test_a_bot_of_an_unlike_game_is_refused(source, target):
    with pytest.raises(BadInput, match=f"plays {source}, not {target}"):
        stage_of(f"game={target}", f"init=builtin:{source}", "device=cpu")
