"""Players by their written names, such as `rave@1000` or `runs/a:best@200,c=1.5`."""

import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.players.bot import Bot, Style
from gonnect.players.bot_file import BotFile
from gonnect.players.cpu_network import Network
from gonnect.players.locate import BEST, BUILTIN, locate_bot
from gonnect.players.player import Budget, Player, RandomPlayer
from gonnect.players.rollouts import RolloutPlayer
from gonnect.randomness import Seed

DEFAULT_PLAYER = BUILTIN
DEFAULT_VISITS = 200
DEFAULT_ROLLOUTS = 1000
MAX_VISITS = 10_000_000
MAX_SECONDS = 86_400


def load_player(
    spec: str | Path = DEFAULT_PLAYER,
    *,
    seed: Seed = None,
    network: Callable[[BotFile], Network] | None = None,
) -> Player:
    """The player that `spec` names. `network` runs a bot somewhere other than on the CPU."""
    spec = str(spec).strip()
    name, options = split_spec(spec)
    budget, *settings = options.split(",")
    if "=" in budget:
        budget, settings = "", [budget, *settings]
    if name.lower() == "random":
        if options:
            raise BadInput(f"{spec}: the random player takes no budget or settings")
        return RandomPlayer("random", seed)
    if name.lower() in ("uct", "rave"):
        if settings:
            raise BadInput(f"{spec}: {name} is a fixed yardstick, and takes no settings")
        return RolloutPlayer(name.lower(), _budget(spec, budget, DEFAULT_ROLLOUTS), seed)
    limits, style = _budget(spec, budget, DEFAULT_VISITS), _style(spec, settings)
    file = BotFile.read(locate_bot(name))
    full_name = ",".join([f"{name}@{limits}", *settings])
    return Bot(
        full_name, file, limits, style, network=network(file) if network else None, seed=seed
    )


def split_spec(spec: str) -> tuple[str, str]:
    """What comes before the `@`, and what after. A path may hold an `@` of its own."""
    name, at, options = spec.rpartition("@")
    if not spec.strip("@") or (at and not name):
        raise BadInput(
            f"{spec!r} names no player; try random, rave@1000, builtin or a run's folder"
        )
    is_path = "/" in options or "\\" in options or _exists(spec.removesuffix(BEST))
    return (spec, "") if not at or is_path else (name, options)


def _exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError as error:
        raise BadInput(f"{path[:60]!r} names no player: {error.strerror}") from None


def _budget(spec: str, text: str, default: int) -> Budget:
    text = text.strip().lower()
    try:
        if text.endswith("s"):
            if 0 < float(text[:-1]) <= MAX_SECONDS:
                return Budget(seconds=float(text[:-1]))
        elif 1 <= int(text or default) <= MAX_VISITS:
            return Budget(visits=int(text or default))
    except ValueError:
        pass
    raise BadInput(
        f"{spec}: after @ come 1 to {MAX_VISITS} visits, as in @200, or up to a day, as in @2s"
    )


def _style(spec: str, settings: list[str]) -> Style:
    known = {field.name: type(field.default) for field in fields(Style)}
    values: dict[str, Any] = {}
    for setting in settings:
        key, _, text = (part.strip().lower() for part in setting.partition("="))
        if key not in known:
            raise BadInput(f"{spec}: there is no setting {key!r}; there are: {', '.join(known)}")
        try:
            number = float({"true": "1", "false": "0"}.get(text, text))
        except ValueError:
            number = math.nan
        if not 0 <= number <= 100:
            raise BadInput(f"{spec}: {key} takes a number from 0 to 100, not {text!r}")
        values[key] = known[key](number)
    return Style(**values)
