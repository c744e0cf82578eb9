"""Checks of the networks that a run will have, before it starts."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import nn

from gonnect.errors import BadInput
from gonnect.games import Game, load_game

from ...models.abilities import OWN_TARGETS, TARGET
from ...models.prediction import Prediction
from ..stage import Stage
from .inheritance import carry_weights
from .plugins import build_network, build_optimizer


def network_of(config: Stage) -> nn.Module:
    game = load_game(config.game, config.size)
    return build_network(config.model, game, game.plane_count(config.features))


def check_networks(stages: Sequence[Stage]) -> None:
    """Each must give what the losses take, on every board, and grow into the next."""
    config = stages[0]
    if config.model.get(TARGET) not in OWN_TARGETS:
        network = network_of(config).eval()
        sizes = {size for stage in stages for size in stage.rehearsal.sizes}
        for size in sorted({*sizes, *config.small_boards(), config.size}):
            check_answers(network, load_game(config.game, size), config.features)
    with torch.device("meta"):
        networks = [network_of(stage) for stage in stages]
    for stage, network in zip(stages, networks, strict=True):
        build_optimizer(stage.optimizer, network)
    if any(b.learner.symmetry > a.learner.symmetry for a, b in pairwise(stages)):
        raise BadInput("a schedule can end learner.symmetry, but cannot begin it")
    for before, after in pairwise(networks):
        carry_weights(before, after, "the schedule's earlier network")


@torch.no_grad()
def check_answers(network: nn.Module, game: Game, features: str) -> None:
    planes = torch.ones(2, game.plane_count(features), *game.shape)
    try:
        answer = network(planes)
    except Exception as error:  # It is the user's code, which may raise anything.
        raise BadInput(
            f"the model fails on planes of shape {list(planes.shape)}, and must take any board "
            f"size: {str(error).partition(chr(10))[0]}"
        ) from None
    if not isinstance(answer, Prediction):
        raise BadInput(f"the model must return a Prediction, not a {type(answer).__name__}")
    moves = (2, game.move_count)
    shapes = moves, (2,), (2, 2, game.point_count), moves
    for name, tensor, wanted in zip(Prediction._fields, answer, shapes, strict=True):
        found = getattr(tensor, "shape", None)
        if found != wanted and (tensor is not None or name not in Prediction._field_defaults):
            raise BadInput(
                f"for 2 positions of {game}, the model's {name} must have the shape "
                f"{list(wanted)}, and has {found and list(found)}"
            )
