"""Networks, optimizers and listeners, built from the `_target_` of their settings."""

import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from torch import nn
from torch.optim import Optimizer

from gonnect.errors import BadInput
from gonnect.games import Game

from ...models.abilities import OWN_TARGETS, TARGET, abilities_of


def check_trusted(
    group: str, stored: Mapping[str, Any], asked: Mapping[str, Any], source: object
) -> None:
    """Refuse a stored target unless it is ours or the user has just named it too."""
    target = stored.get(TARGET)
    if target not in OWN_TARGETS and target != asked.get(TARGET):
        raise BadInput(
            f"{source} uses the {group} {target}, and a stored file may not choose code to run. "
            f"If you trust it, name it again: --config-dir DIR {group}=NAME"
        )


def build_network(settings: Mapping[str, Any], game: Game, plane_count: int) -> nn.Module:
    network = _build("model", settings, planes=plane_count, extra_moves=len(game.extra_moves))
    if isinstance(network, nn.Module):
        vars(network)["built_from"] = repr((settings, plane_count, len(game.extra_moves)))
    return network


def blueprint_of(network: nn.Module) -> object:
    """Equal for networks that differ only in their `state_dict`. None where that is unknown."""
    if abilities_of(network).is_static:
        return repr(network)
    built_from = vars(network).get("built_from")
    return built_from and (type(network), built_from, repr(network))


def build_optimizer(settings: Mapping[str, Any], network: nn.Module) -> Optimizer:
    return _build("optimizer", settings, network.parameters())


def build_logger(settings: Mapping[str, Any]) -> Callable[[Any], None]:
    if TARGET not in settings:
        raise BadInput(f"the logger has no {TARGET}; name its class, as in logger=my_module.Logger")
    if not callable(logger := _build("logger", settings)):
        raise BadInput(f"the logger {settings[TARGET]} must give something to call with each event")
    return logger


def _build(group: str, settings: Mapping[str, Any], *given: Any, **named: Any) -> Any:
    arguments = {key: value for key, value in settings.items() if key != TARGET}
    try:
        factory = pkgutil.resolve_name(str(settings.get(TARGET)))
    except (ImportError, AttributeError, ValueError) as error:
        raise BadInput(f"cannot import {group}.{TARGET}={settings.get(TARGET)}: {error}") from None
    try:
        return factory(*given, **named, **arguments)
    except (TypeError, ValueError, RuntimeError) as error:
        raise BadInput(f"cannot build the {group} from {arguments}: {error}") from None
