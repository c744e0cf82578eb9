"""What a network or an optimizer declares that it can do, beyond learning."""

import pkgutil
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

TARGET = "_target_"
# The only code that a stored file may name. A prefix would not do: a dotted path that starts in
# our package can reach anything that the package imports.
OWN_TARGETS = (
    "gonnect.models.resnet.ResNet",
    "gonnect.training.muon.Muon",
    "torch.optim.AdamW",
    "torch.optim.SGD",
)


class Abilities(NamedTuple):
    """A class declares them as its `abilities`. A subclass may break any, so it inherits none."""

    is_static: bool = False
    """Its `repr` tells all that it computes, and it never waits for the device. So its trace can
    be cached, and its work recorded as a CUDA graph."""
    settings_of: Callable[[Any], dict[str, Any]] | None = None
    """Gives the keys that build a network of that shape again, from a stored file too."""
    grow: Callable[[Any, Any], None] | None = None
    """Copies a network into a larger one, which then answers alike, or raises `ValueError`."""
    shares_weights: Callable[[Mapping[str, Any]], bool] = lambda settings: False
    """Whether, with these settings, the board's symmetries can share its weights."""


def abilities_of(part: object) -> Abilities:
    """Of a network or an optimizer, or of its class."""
    return vars(part if isinstance(part, type) else type(part)).get("abilities", Abilities())


def abilities_in(settings: Mapping[str, Any]) -> Abilities:
    """Of the class that some settings name. They may come from a file, so only ours is imported."""
    target = settings.get(TARGET)
    return abilities_of(pkgutil.resolve_name(target)) if target in OWN_TARGETS else Abilities()
